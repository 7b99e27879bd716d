#include "hcnn/kernels/lstm.hpp"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/lstm_cell.h>
#include <ATen/ops/stack.h>

#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {
namespace {

// A step at a time, which a GPU fuses and captures. cuDNN's whole layer wants a weight layout of
// its own.
Tensor plain_lstm(const kernels::LstmShape& shape, const Tensor& x, const LstmTensors& weights) {
  const Tensor no_bias = weights.bias.new_zeros({shape.gates()});
  Tensor output = x.new_zeros({shape.batch, shape.hidden});
  Tensor cell = output;
  std::vector<Tensor> sequence = x.unbind(1);
  for (std::int64_t step = 0; step < shape.steps; ++step) {
    Tensor& element = sequence[shape.reversed ? shape.steps - 1 - step : step];
    std::tie(output, cell) = at::lstm_cell(element, {output, cell}, weights.input,
                                           weights.recurrent, weights.bias, no_bias);
    element = output;
  }
  return at::stack(sequence, 1);
}

}  // namespace

Tensor lstm(const Pass& pass, const Tensor& x, const LstmTensors& weights, bool reversed) {
  const kernels::LstmShape shape{x.size(0), x.size(1), x.size(2), weights.recurrent.size(1),
                                 reversed};
  if (pass.form == Form::plain || !x.is_cpu() || shape.gates() % kernels::kChannelBlock != 0)
    return plain_lstm(shape, x, weights);

  const Tensor all = at::cat({weights.input, weights.recurrent, weights.bias.unsqueeze(1)}, 1);
  const Tensor transposed = at::constant_pad_nd(all, {0, shape.joined() - all.size(1)});
  std::array<Tensor, 3> kept;
  if (at::GradMode::is_enabled()) {
    kept = {x.new_empty({shape.steps, shape.batch, shape.joined()}),
            x.new_empty({shape.steps, shape.batch, shape.gates()}),
            x.new_empty({shape.steps + 1, shape.batch, shape.hidden})};
  }
  const kernels::LstmTape tape{pointer_to(kept[0]), pointer_to(kept[1]), pointer_to(kept[2])};
  const Tensor y = x.new_empty({shape.batch, shape.steps, shape.hidden});
  kernels::lstm(kernels::Cpu{}, shape, tape, pointer_to(x.contiguous()),
                pointer_to(transposed.t().contiguous()), pointer_to(y));
  return with_gradient(
      y, {x, transposed}, [shape, kept, tape, transposed](const Tensor& y_gradient) {
        const Tensor x_gradient = y_gradient.new_empty({shape.batch, shape.steps, shape.in});
        const Tensor weight_gradient = y_gradient.new_empty({shape.joined(), shape.gates()});
        kernels::lstm_gradient(kernels::Cpu{}, shape, tape, pointer_to(transposed),
                               pointer_to(y_gradient), pointer_to(x_gradient),
                               pointer_to(weight_gradient));
        return std::vector{x_gradient, weight_gradient.t()};
      });
}

}  // namespace hcnn::nn

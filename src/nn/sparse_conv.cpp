// Convolutions of one-hot images.
#include <ATen/core/grad_mode.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/stack.h>

#include "hcnn/kernels/conv.hpp"
#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/folded_norm.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {
namespace {

using kernels::ConvShape;

ConvShape shape_of(const Tensor& image, const Tensor& weight) {
  return {.batch = image.size(0),
          .height = extent_of(image, 1),
          .width = extent_of(image, 2),
          .in = extent_of(weight, 2),
          .out = extent_of(weight, 3),
          .kernel_height = extent_of(weight, 0),
          .kernel_width = extent_of(weight, 1)};
}

Tensor plain_sparse_conv(const ConvShape& shape, const Tensor& image, const Tensor& weight) {
  const ConvShape back = shape.transposed();
  const Tensor padded = at::constant_pad_nd(image.to(at::kLong),
                                            {shape.left, back.left, shape.top, back.top}, shape.in);
  const Tensor with_empty_row = at::constant_pad_nd(weight, {0, 0, 0, 1});
  Tensor sum;
  for (int y = 0; y < shape.kernel_height; ++y) {
    for (int x = 0; x < shape.kernel_width; ++x) {
      const Tensor rows = at::embedding(
          with_empty_row[y][x], padded.narrow(1, y, shape.height).narrow(2, x, shape.width));
      sum = sum.defined() ? sum.add(rows) : rows;
    }
  }
  return sum;
}

}  // namespace

Tensor sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight) {
  const ConvShape shape = shape_of(image, weight);
  if (pass.form == Form::plain && !pass.one_hot_probe.defined())
    return plain_sparse_conv(shape, image, weight);

  const Tensor pixels = image.contiguous();
  const Tensor y = weight.new_empty({shape.batch, shape.height, shape.width, shape.out});
  on_device_of(y, [&](auto device) {
    kernels::gather(device, shape, pointer_to<Pixel>(pixels), pointer_to(weight.contiguous()),
                    pointer_to(y));
  });
  if (pass.one_hot_probe.defined()) {
    return with_gradient(y, {pass.one_hot_probe}, [shape, weight](const Tensor& y_gradient) {
      const Tensor padded =
          at::conv_transpose2d(channels_first(y_gradient), weight.permute({3, 2, 0, 1}));
      return std::vector{channels_last(padded)
                             .narrow(1, shape.top, shape.height)
                             .narrow(2, shape.left, shape.width)};
    });
  }
  return with_gradient(y, {weight}, [shape, pixels, weight](const Tensor& y_gradient) {
    const Tensor gradient = weight.new_empty(weight.sizes());
    on_device_of(gradient, [&](auto device) {
      kernels::scatter(device, shape, pointer_to<Pixel>(pixels), pointer_to(y_gradient),
                       pointer_to(gradient));
    });
    return std::vector{gradient};
  });
}

Tensor normed_sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight,
                          const NormTensors& norm) {
  if (!folds_norms(pass, image))
    return batch_norm(pass, sparse_conv(pass, image, weight), norm, Activation::none);
  const ConvShape shape = shape_of(image, weight);
  const FoldedNorm folded(norm);
  const Tensor map = at::stack({folded.factor, folded.constant});
  Tensor y = weight.new_empty({shape.batch, shape.height, shape.width, shape.out});
  kernels::gather(kernels::Cpu{}, shape, pointer_to<Pixel>(image.contiguous()),
                  pointer_to(weight.contiguous()), pointer_to(y), pointer_to(map));
  return y;
}

Tensor max_sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight, int stride,
                       int cells) {
  if (pass.form == Form::plain || !image.is_cpu()) {
    const Tensor taken = sparse_conv(pass, image, weight).slice(2, 0, image.size(2), stride);
    return pool(pass, taken.contiguous(), {1, cells}, Pooling::max);
  }
  const kernels::PooledConv pooled{shape_of(image, weight), stride, cells};
  const Tensor pixels = image.contiguous();
  const Tensor y = weight.new_empty({pooled.shape.batch, 1, pooled.out_width(), pooled.shape.out});
  const Tensor winners = at::GradMode::is_enabled() ? y.new_empty(y.sizes()) : Tensor();
  kernels::gather_max(kernels::Cpu{}, pooled, pointer_to<Pixel>(pixels),
                      pointer_to(weight.contiguous()), pointer_to(y), pointer_to(winners));
  return with_gradient(y, {weight}, [=](const Tensor& y_gradient) {
    const Tensor gradient = weight.new_empty(weight.sizes());
    kernels::scatter_max(kernels::Cpu{}, pooled, pointer_to<Pixel>(pixels), pointer_to(winners),
                         pointer_to(y_gradient), pointer_to(gradient));
    return std::vector{gradient};
  });
}

}  // namespace hcnn::nn

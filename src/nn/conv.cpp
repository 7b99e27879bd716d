#include <ATen/ops/conv2d.h>

#include "hcnn/kernels/conv.hpp"
#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/folded_norm.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {
namespace {

using kernels::ConvShape;

ConvShape shape_of(const Tensor& x, const Tensor& weight, int dilation) {
  return {.batch = x.size(0),
          .height = extent_of(x, 1),
          .width = extent_of(x, 2),
          .in = extent_of(x, 3),
          .out = extent_of(weight, 0),
          .kernel_height = extent_of(weight, 1),
          .kernel_width = extent_of(weight, 2),
          .dilation = dilation};
}

// An even kernel is padded as much before as after, and the first row or column then dropped.
Tensor plain_conv(const ConvShape& shape, const Tensor& x, const Tensor& weight) {
  const ConvShape back = shape.transposed();
  const Tensor y = at::conv2d(channels_first(x), channels_first(weight), {}, {1, 1},
                              at::IntArrayRef{back.top, back.left}, {1, shape.dilation});
  return channels_last(y)
      .slice(1, back.top - shape.top)
      .slice(2, back.left - shape.left)
      .contiguous();
}

// `weight` is in the kernels' order, [kernel height, kernel width, in, out].
Tensor convolve(const ConvShape& shape, const Tensor& x, const Tensor& weight) {
  Tensor y = x.new_empty({shape.batch, shape.height, shape.width, shape.out});
  kernels::convolve(kernels::Cpu{}, shape, pointer_to(x), pointer_to(weight.contiguous()),
                    pointer_to(y));
  return y;
}

// The kernel of the transposed convolution.
Tensor turned(const Tensor& weight) { return weight.flip({0, 1}).transpose(2, 3); }

Tensor weight_gradient(const ConvShape& shape, const Tensor& x, const Tensor& y_gradient) {
  // Vectors run along the output channels. Where those are few, input and output change places.
  const bool direct = shape.out % kernels::kChannelBlock == 0;
  const ConvShape used = direct ? shape : shape.transposed();
  const Tensor gradient = x.new_empty({used.kernel_height, used.kernel_width, used.in, used.out});
  kernels::convolve_weight_gradient(kernels::Cpu{}, used, pointer_to(direct ? x : y_gradient),
                                    pointer_to(direct ? y_gradient : x), pointer_to(gradient));
  return direct ? gradient : turned(gradient);
}

}  // namespace

Tensor conv(const Pass& pass, const Tensor& x, const Tensor& weight, int dilation) {
  const ConvShape shape = shape_of(x, weight, dilation);
  if (pass.in_bfloat16)
    return plain_conv(shape, x.to(at::kBFloat16), weight.to(at::kBFloat16)).to(x.scalar_type());
  // On a GPU the plain form is cuDNN's, on tensor cores.
  const bool in_fills = shape.in % kernels::kChannelBlock == 0;
  const bool out_fills = shape.out % kernels::kChannelBlock == 0;
  const bool fills_vectors = dilation == 1 ? in_fills || out_fills : in_fills && out_fills;
  if (pass.form == Form::plain || !x.is_cpu() || !fills_vectors)
    return plain_conv(shape, x, weight);

  const Tensor input = x.detach().contiguous();
  const Tensor kernel = weight.detach().permute({1, 2, 3, 0});
  return with_gradient(convolve(shape, input, kernel), {x, weight}, [=](const Tensor& y_gradient) {
    return std::vector{convolve(shape.transposed(), y_gradient, turned(kernel)),
                       weight_gradient(shape, input, y_gradient).permute({3, 0, 1, 2})};
  });
}

Tensor residual_convs(const Pass& pass, Tensor x, const std::vector<ResidualConv>& blocks) {
  if (blocks.empty() || !folds_norms(pass, x) || x.size(3) % kernels::kChannelBlock != 0) {
    for (const auto& [weight, dilation, norm] : blocks)
      x = batch_norm(pass, conv(pass, x, weight, dilation), norm, Activation::relu, x);
    return x;
  }
  std::vector<Tensor> held;
  std::vector<kernels::RectifiedConv> layers;
  for (const auto& [weight, dilation, norm] : blocks) {
    const FoldedNorm folded(norm);
    const Tensor kernel = weight.permute({1, 2, 3, 0}).contiguous().mul(folded.factor);
    kernel[0][1].diagonal().add_(1);  // the residual, as the identity matrix on the middle tap
    held.insert(held.end(), {kernel, folded.constant});
    layers.push_back(
        {shape_of(x, weight, dilation), pointer_to(kernel), pointer_to(folded.constant)});
  }
  Tensor y = x.new_empty(x.sizes());
  kernels::convolve_rectified(kernels::Cpu{}, layers, pointer_to(x.contiguous()), pointer_to(y));
  return y;
}

}  // namespace hcnn::nn

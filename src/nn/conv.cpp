#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/embedding.h>

#include "hcnn/kernels/conv.hpp"
#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {
namespace {

using kernels::ConvShape;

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

// An even kernel is padded as much before as after, and the first row or column then dropped.
Tensor plain_conv(const ConvShape& shape, const Tensor& x, const Tensor& weight) {
  const ConvShape back = shape.transposed();
  const Tensor y = at::conv2d(channels_first(x), channels_first(weight), {}, {1, 1},
                              at::IntArrayRef{back.top, back.left});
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

Tensor sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight) {
  const ConvShape shape{.batch = image.size(0),
                        .height = extent_of(image, 1),
                        .width = extent_of(image, 2),
                        .in = extent_of(weight, 2),
                        .out = extent_of(weight, 3),
                        .kernel_height = extent_of(weight, 0),
                        .kernel_width = extent_of(weight, 1)};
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

Tensor conv(const Pass& pass, const Tensor& x, const Tensor& weight) {
  const ConvShape shape{.batch = x.size(0),
                        .height = extent_of(x, 1),
                        .width = extent_of(x, 2),
                        .in = extent_of(x, 3),
                        .out = extent_of(weight, 0),
                        .kernel_height = extent_of(weight, 1),
                        .kernel_width = extent_of(weight, 2)};
  if (pass.in_bfloat16)
    return plain_conv(shape, x.to(at::kBFloat16), weight.to(at::kBFloat16)).to(x.scalar_type());
  // On a GPU the plain form is cuDNN's, on tensor cores.
  const bool fills_vectors =
      shape.in % kernels::kChannelBlock == 0 || shape.out % kernels::kChannelBlock == 0;
  if (pass.form == Form::plain || !x.is_cpu() || !fills_vectors)
    return plain_conv(shape, x, weight);

  const Tensor input = x.detach().contiguous();
  const Tensor kernel = weight.detach().permute({1, 2, 3, 0});
  return with_gradient(convolve(shape, input, kernel), {x, weight}, [=](const Tensor& y_gradient) {
    return std::vector{convolve(shape.transposed(), y_gradient, turned(kernel)),
                       weight_gradient(shape, input, y_gradient).permute({3, 0, 1, 2})};
  });
}

}  // namespace hcnn::nn

// Direct convolution, an image at a time, as products over a zero-padded copy that stays in cache.
#include "hcnn/kernels/conv.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/product.hpp"
#include "kernels/scratch.hpp"
#include "kernels/winograd.hpp"

namespace hcnn::kernels {
namespace {

// The layout of one input image with zeros around it, for outputs `out_width` wide.
struct Padded {
  Padded(const ConvShape& conv, std::int64_t out_width)
      : shape(conv),
        pitch((out_width + std::int64_t{conv.kernel_width - 1} * conv.dilation) * conv.in),
        size((conv.height + conv.kernel_height - 1) * pitch) {}

  void fill(const float* input, std::int64_t image, float* padded) const {
    const std::int64_t row_size = std::int64_t{shape.width} * shape.in;
    for (std::int64_t row = 0; row < shape.height; ++row) {
      std::copy_n(input + (image * shape.height + row) * row_size, row_size,
                  padded + (row + shape.top) * pitch + std::int64_t{shape.left} * shape.in);
    }
  }

  // What lies in one piece under the kernel: each of its rows, or if it is dilated each tap.
  struct Pieces {
    std::int64_t count, step, size;
  };
  [[nodiscard]] Pieces pieces() const {
    if (shape.dilation == 1)
      return {shape.kernel_height, pitch, std::int64_t{shape.kernel_width} * shape.in};
    return {shape.kernel_width, std::int64_t{shape.dilation} * shape.in, shape.in};
  }

  ConvShape shape;
  std::int64_t pitch;
  std::int64_t size;
};

// With few output channels, `run` neighbouring pixels fill a vector together. That is a convolution
// of stride `run` whose kernel holds `run` shifted copies of this one.
Scratch widen_kernel(const ConvShape& shape, std::int64_t run, const float* weights) {
  const std::int64_t depth = std::int64_t{shape.kernel_width} * shape.in;
  const std::int64_t wide_depth = depth + (run - 1) * shape.in;
  Scratch wide = zeros(shape.kernel_height * wide_depth * run * shape.out);
  for (std::int64_t row = 0; row < shape.kernel_height; ++row) {
    for (std::int64_t d = 0; d < depth; ++d) {
      for (std::int64_t pixel = 0; pixel < run; ++pixel) {
        std::copy_n(weights + (row * depth + d) * shape.out, shape.out,
                    &wide[((row * wide_depth + pixel * shape.in + d) * run + pixel) * shape.out]);
      }
    }
  }
  return wide;
}

}  // namespace

void convolve(Cpu /*cpu*/, const ConvShape& shape, const float* input, const float* weights,
              float* output) {
  if (winograd::serves(shape)) {
    winograd::convolve(shape, input, weights, output);
    return;
  }
  const std::int64_t run = kChannelBlock / std::gcd(kChannelBlock, shape.out);
  const std::int64_t runs = divide_up(shape.width, run);
  const Padded layout(shape, runs * run);
  const Scratch kernel = widen_kernel(shape, run, weights);
  const auto rows = grid_offsets(shape.height, layout.pitch, runs, run * shape.in);
  const Product product{.rows = rows,
                        .segments = layout.pieces().count,
                        .segment_step = layout.pieces().step,
                        .depth = layout.pieces().size + (run - 1) * shape.in,
                        .columns = run * shape.out};
  const std::int64_t row_size = std::int64_t{shape.width} * shape.out;
  const std::int64_t wide_row_size = runs * product.columns;

  parallel_parts(shape.batch, parts_for(shape.batch), [&](int /*part*/, Range images) {
    const Scratch padded = zeros(layout.size);
    const Scratch wide = scratch(shape.height * wide_row_size);
    for (std::int64_t image = images.begin; image < images.end; ++image) {
      float* const result = output + image * shape.height * row_size;
      layout.fill(input, image, padded.get());
      multiply(product, padded.get(), kernel.get(),
               wide_row_size == row_size ? result : wide.get());
      for (std::int64_t row = 0; wide_row_size != row_size && row < shape.height; ++row) {
        std::copy_n(&wide[row * wide_row_size], row_size, result + row * row_size);
      }
    }
  });
}

void convolve_rectified(Cpu /*cpu*/, std::span<const RectifiedConv> layers, const float* input,
                        float* output) {
  winograd::convolve_rectified(layers, input, output);
}

void convolve_weight_gradient(Cpu /*cpu*/, const ConvShape& shape, const float* input,
                              const float* output_gradient, float* weight_gradient) {
  if (winograd::serves(shape)) {
    winograd::weight_gradient(shape, input, output_gradient, weight_gradient);
    return;
  }
  const Padded layout(shape, shape.width);
  const Padded::Pieces pieces = layout.pieces();
  const auto rows = grid_offsets(pieces.count, pieces.step, pieces.size, 1);
  const Product product{.rows = rows,
                        .segments = shape.height,
                        .segment_step = layout.pitch,
                        .depth = shape.width,
                        .depth_step = shape.in,
                        .columns = shape.out,
                        .accumulate = true};
  const Scratch total = sum_in_parts(shape.batch, shape.weights(), [&](Range images, float* sums) {
    const Scratch padded = zeros(layout.size);
    for (std::int64_t image = images.begin; image < images.end; ++image) {
      layout.fill(input, image, padded.get());
      multiply(product, padded.get(), output_gradient + image * shape.pixels() * shape.out, sums);
    }
  });
  std::copy_n(total.get(), shape.weights(), weight_gradient);
}

}  // namespace hcnn::kernels

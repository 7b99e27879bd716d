// Convolutions that keep the image's size. Weights are [kernel height, kernel width, in, out].
#pragma once

#include <cstdint>
#include <span>

#include "hcnn/base/portable.hpp"
#include "hcnn/kernels/device.hpp"
#include "hcnn/sequence/encoding.hpp"

namespace hcnn::kernels {

struct ConvShape {
  std::int64_t batch = 0;
  int height = 0;
  int width = 0;
  int in = 0;
  int out = 0;
  int kernel_height = 0;
  int kernel_width = 0;
  // From one tap to the next. Over 1 only for a dense kernel of one row, on whole channel blocks.
  int dilation = 1;
  // Zeros before the image. By default an even kernel pads more at the end.
  int top = (kernel_height - 1) / 2;
  int left = (kernel_width - 1) / 2 * dilation;

  [[nodiscard]] HCNN_HOST_DEVICE std::int64_t pixels() const {
    return std::int64_t{height} * width;
  }
  [[nodiscard]] HCNN_HOST_DEVICE int taps() const { return kernel_height * kernel_width; }
  [[nodiscard]] HCNN_HOST_DEVICE std::int64_t weights() const {
    return std::int64_t{taps()} * in * out;
  }

  [[nodiscard]] HCNN_HOST_DEVICE bool holds(int y, int x) const {
    return y >= 0 && y < height && x >= 0 && x < width;
  }

  // Where the weights from one input channel through one tap begin.
  [[nodiscard]] HCNN_HOST_DEVICE std::int64_t weight_row(std::int64_t tap,
                                                         std::int64_t channel) const {
    return (tap * in + channel) * out;
  }

  // The convolution that carries gradients back. Its kernel is this one's, turned half round.
  [[nodiscard]] ConvShape transposed() const {
    return {batch,
            height,
            width,
            out,
            in,
            kernel_height,
            kernel_width,
            dilation,
            kernel_height - 1 - top,
            (kernel_width - 1) * dilation - left};
  }
};

// The convolution of a one-hot image, given as the index of each pixel's channel or `in` for none,
// is a sum of weight rows. Its weight gradient is a scatter.
// On the CPU, `map` may give [2][out]: a factor and then a constant for each channel of the sums.
void gather(Cpu cpu, const ConvShape& shape, const Pixel* image, const float* weights,
            float* output, const float* map = nullptr);
void scatter(Cpu cpu, const ConvShape& shape, const Pixel* image, const float* output_gradient,
             float* weight_gradient);

void gather(const Cuda& cuda, const ConvShape& shape, const Pixel* image, const float* weights,
            float* output);
void scatter(const Cuda& cuda, const ConvShape& shape, const Pixel* image,
             const float* output_gradient, float* weight_gradient);

// Dense kernels work on whole blocks of this many output channels.
inline constexpr int kChannelBlock = 16;

// A convolution of one row, taken at every `stride`th pixel, and the largest of each `cells` of
// those.
struct PooledConv {
  ConvShape shape;
  int stride = 1;
  int cells = 1;

  [[nodiscard]] std::int64_t out_width() const { return divide_up(shape.width, stride * cells); }
};

// `winners` is shaped as the output, and says which cell was largest. It may be null.
void gather_max(Cpu cpu, const PooledConv& pooled, const Pixel* image, const float* weights,
                float* output, float* winners);
void scatter_max(Cpu cpu, const PooledConv& pooled, const Pixel* image, const float* winners,
                 const float* output_gradient, float* weight_gradient);

void convolve(Cpu cpu, const ConvShape& shape, const float* input, const float* weights,
              float* output);

// ReLU(convolution + bias), with three taps in a row and whole channel blocks.
struct RectifiedConv {
  ConvShape shape;
  const float* weights = nullptr;
  const float* bias = nullptr;
};

// One layer or more in turn, which keep the channels and differ in shape only by their dilations.
void convolve_rectified(Cpu cpu, std::span<const RectifiedConv> layers, const float* input,
                        float* output);

// `shape.out` must be a multiple of kChannelBlock.
void convolve_weight_gradient(Cpu cpu, const ConvShape& shape, const float* input,
                              const float* output_gradient, float* weight_gradient);

}  // namespace hcnn::kernels

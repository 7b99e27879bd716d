#include "kernels/narrow_conv.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/narrow_conv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

// Does the channels from `channel` on that fill whole vectors, and returns where it stopped.
template <int MostLanes>
std::int64_t sum_channels(const ConvShape& shape, std::int64_t channel, const float* columns,
                          float* output) {
  const hn::CappedTag<float, MostLanes> tag;
  const std::int64_t lanes = hn::MaxLanes(tag);
  const std::int64_t wide = narrow::columns_shape(shape).out;
  const std::int64_t width = shape.width;
  const std::int64_t out = shape.out;
  for (; channel + lanes <= out; channel += lanes) {
    for (std::int64_t x = 0; x < width; ++x) {
      const std::int64_t first = std::max<std::int64_t>(0, shape.left - x);
      const std::int64_t end = std::min<std::int64_t>(shape.kernel_width, width + shape.left - x);
      for (std::int64_t pixel = x; pixel < shape.pixels(); pixel += width) {
        const std::int64_t start = (pixel - shape.left) * wide + channel;
        auto sum = hn::Zero(tag);
        for (std::int64_t column = first; column < end; ++column)
          sum = hn::Add(sum, hn::LoadU(tag, columns + (start + column * (wide + out))));
        hn::StoreU(sum, tag, output + pixel * out + channel);
      }
    }
  }
  return channel;
}

void sum_all_channels(const ConvShape shape, const float* columns, float* output) {
  sum_channels<1>(shape, sum_channels<4>(shape, 0, columns, output), columns, output);
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(sum_all_channels);

ConvShape narrow::columns_shape(const ConvShape& shape) {
  ConvShape wide = shape;
  wide.out = divide_up(shape.kernel_width * shape.out, kChannelBlock) * kChannelBlock;
  wide.kernel_width = 1;
  wide.left = 0;
  return wide;
}

Scratch narrow::columns_weights(const ConvShape& shape, const float* weights) {
  const ConvShape wide = columns_shape(shape);
  Scratch kernel = zeros(wide.weights());
  for (std::int64_t tap = 0; tap < shape.taps(); ++tap) {
    for (std::int64_t channel = 0; channel < shape.in; ++channel) {
      std::copy_n(weights + shape.weight_row(tap, channel), shape.out,
                  &kernel[wide.weight_row(tap / shape.kernel_width, channel) +
                          tap % shape.kernel_width * shape.out]);
    }
  }
  return kernel;
}

void narrow::sum_columns(const ConvShape& shape, const float* columns, float* output) {
  HWY_DYNAMIC_DISPATCH(sum_all_channels)(shape, columns, output);
}

}  // namespace hcnn::kernels
#endif

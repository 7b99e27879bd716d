#include "kernels/winograd_triples.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/winograd_triples.cpp"
#include <hwy/foreach_target.h>

#include "kernels/winograd_axis-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

using winograd::Block;
using winograd::kTile;
using winograd::triples::kPoints;

// One vector of channels of a tile. Its pixels are numbered from -1, the one before it.
struct Place {
  std::int64_t pixel;  // where pixel 0 is in the images
  std::int64_t pixel_step;
  std::int64_t point;  // where point 0 is in the block
  std::int64_t point_step;
  std::int64_t x, dilation, width, channel;

  [[nodiscard]] HWY_INLINE bool holds(int i) const {
    return i == 0 || (i < 0 ? x >= dilation : x + i * dilation < width);
  }
  [[nodiscard]] HWY_INLINE Vector read(const float* images, int i) const {
    return holds(i) ? load(images + pixel + i * pixel_step) : splat(0);
  }
  HWY_INLINE void write(Vector value, float* images, int i) const {
    if (holds(i)) store(value, images + pixel + i * pixel_step);
  }
  [[nodiscard]] HWY_INLINE std::int64_t at(int index) const { return point + index * point_step; }
};

template <class Visit>
HWY_INLINE void for_each_place(const ConvShape& shape, const Block block, std::int64_t channels,
                               const Visit& visit) {
  const std::int64_t across = winograd::triples::tiles_across(shape);
  const std::int64_t dilation = shape.dilation;
  const std::int64_t width = shape.width;
  std::int64_t row = block.tiles.begin / across;
  std::int64_t phase = block.tiles.begin % across % dilation;
  std::int64_t start = block.tiles.begin % across / dilation * dilation * kTile;
  for (std::int64_t tile = 0; tile < block.tiles.size(); ++tile) {
    const std::int64_t x = start + phase;
    for (std::int64_t channel = 0; channel < channels; channel += kLanes) {
      visit(Place{(row * width + x) * channels + channel, dilation * channels,
                  tile * channels + channel, block.point_step, x, dilation, width, channel});
    }
    if (++phase == dilation) {
      phase = 0;
      start += dilation * kTile;
    }
    if (start + phase >= width) {
      start = phase = 0;
      ++row;
    }
  }
}

void input_triples(const ConvShape& shape, const Block& block, const float* input, float* points) {
  for_each_place(shape, block, shape.in, [=](const Place place) HWY_ATTR {
    Vector d[kPoints];
#pragma GCC unroll 6
    for (int i = 0; i < kPoints; ++i) d[i] = place.read(input, i - 1);
    const auto end = [&](int i) HWY_ATTR {
      return hn::MulAdd(splat(4), d[i], hn::NegMulAdd(splat(5), d[i + 2], d[i + 4]));
    };
    const Vector even = hn::NegMulAdd(splat(4), d[2], d[4]);
    const Vector odd = hn::NegMulAdd(splat(4), d[1], d[3]);
    const Vector far_even = hn::Sub(d[4], d[2]);
    const Vector far_odd = hn::Sub(d[3], d[1]);
    store(end(0), points + place.at(0));
    store(hn::Add(even, odd), points + place.at(1));
    store(hn::Sub(even, odd), points + place.at(2));
    store(hn::MulAdd(splat(2), far_odd, far_even), points + place.at(3));
    store(hn::NegMulAdd(splat(2), far_odd, far_even), points + place.at(4));
    store(end(1), points + place.at(5));
  });
}

// Each pixel is written as finish(value, channel).
template <class Finish>
HWY_INLINE void write_triples(const ConvShape& shape, const Block& block, const float* points,
                              float* output, const Finish finish) {
  for_each_place(shape, block, shape.out, [=](const Place place) HWY_ATTR {
    Vector m[kPoints];
#pragma GCC unroll 6
    for (int i = 0; i < kPoints; ++i) m[i] = load(points + place.at(i));
    Vector y[kTile];
    PointsToOutput<kTile, kPoints>::apply(m, y);
#pragma GCC unroll 4
    for (Vector& value : y) value = finish(value, place.channel);
#pragma GCC unroll 4
    for (int i = 0; i < kTile; ++i) place.write(y[i], output, i);
  });
}

void output_triples(const ConvShape& shape, const Block& block, const float* points,
                    float* output) {
  write_triples(shape, block, points, output,
                [](Vector value, std::int64_t /*channel*/) HWY_ATTR { return value; });
}

void rectified_triples(const ConvShape& shape, const Block& block, const float* points,
                       const float* bias, float* output) {
  write_triples(shape, block, points, output, [bias](Vector value, std::int64_t channel) HWY_ATTR {
    return rectify(hn::Add(value, load(bias + channel)));
  });
}

void gradient_triples(const ConvShape& shape, const Block& block, const float* gradient,
                      float* points) {
  for_each_place(shape, block, shape.out, [=](const Place place) HWY_ATTR {
    Vector y[kTile];
#pragma GCC unroll 4
    for (int i = 0; i < kTile; ++i) y[i] = place.read(gradient, i);
    Vector m[kPoints];
    GradientToPoints<kTile, kPoints>::apply(y, m);
#pragma GCC unroll 6
    for (int i = 0; i < kPoints; ++i) store(m[i], points + place.at(i));
  });
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(input_triples);
HWY_EXPORT(output_triples);
HWY_EXPORT(rectified_triples);
HWY_EXPORT(gradient_triples);

void winograd::triples::transform_input(const ConvShape& shape, const Block& block,
                                        const float* input, float* points) {
  HWY_DYNAMIC_DISPATCH(input_triples)(shape, block, input, points);
}

void winograd::triples::transform_output(const ConvShape& shape, const Block& block,
                                         const float* points, float* output) {
  HWY_DYNAMIC_DISPATCH(output_triples)(shape, block, points, output);
}

void winograd::triples::transform_rectified(const ConvShape& shape, const Block& block,
                                            const float* points, const float* bias, float* output) {
  HWY_DYNAMIC_DISPATCH(rectified_triples)(shape, block, points, bias, output);
}

void winograd::triples::transform_gradient(const ConvShape& shape, const Block& block,
                                           const float* output_gradient, float* points) {
  HWY_DYNAMIC_DISPATCH(gradient_triples)(shape, block, output_gradient, points);
}

}  // namespace hcnn::kernels
#endif

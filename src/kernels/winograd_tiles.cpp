#include "kernels/winograd_tiles.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/winograd_tiles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/winograd_axis-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

using winograd::Block;
using winograd::kFoldedTile;
using winograd::kRoots;
using winograd::kSide;
using winograd::kTile;

// Along one axis, a point's value has the coefficients of the product of (x - q) over all other
// roots q.
struct InputToPoints {
  static constexpr int kFrom = kSide;
  static constexpr int kTo = kSide;

  HWY_INLINE static void apply(const Vector* d, Vector* points) {
    // The other two pairs give x^4 + a x^2 + b.
    constexpr float kA[] = {-4.25F, -1.25F, -5};
    constexpr float kB[] = {1, 0.25F, 4};
    points[0] = hn::MulAdd(splat(5.25F), hn::Sub(d[2], d[4]), hn::Sub(d[6], d[0]));
    points[7] = hn::MulAdd(splat(5.25F), hn::Sub(d[3], d[5]), hn::Sub(d[7], d[1]));
    for (int pair = 0; pair < 3; ++pair) {
      const Vector root = splat(static_cast<float>(kRoots[2 * pair + 1]));
      const Vector even =
          hn::MulAdd(splat(kB[pair]), d[2], hn::MulAdd(splat(kA[pair]), d[4], d[6]));
      const Vector odd = hn::MulAdd(splat(kB[pair]), d[1], hn::MulAdd(splat(kA[pair]), d[3], d[5]));
      points[2 * pair + 1] = hn::MulAdd(root, odd, even);
      points[2 * pair + 2] = hn::NegMulAdd(root, odd, even);
    }
  }
};

// One tile's square of an image. Outside the image it reads zeros and drops what is written.
template <class Float>
struct Patch {
  Float* images;
  std::int64_t corner, row_step, channels;
  std::uint64_t inside;  // a bit for each row and column

  [[nodiscard]] HWY_INLINE bool holds(int row, int column) const {
    return (inside >> (row * kSide + column) & 1) != 0;
  }
  [[nodiscard]] HWY_INLINE Float* at(int row, int column) const {
    return images + (corner + row * row_step + column * channels);
  }
};

template <class Float>
struct Points {
  Float* first;
  std::int64_t step;

  [[nodiscard]] HWY_INLINE static bool holds(int /*row*/, int /*column*/) { return true; }
  [[nodiscard]] HWY_INLINE Float* at(int row, int column) const {
    return first + (row * kSide + column) * step;
  }
};

template <class Float>
Patch<Float> patch_of(const ConvShape& shape, std::int64_t tile, Float* images,
                      std::int64_t channels, int above, int before) {
  const bool folded = winograd::folds(shape);
  const int across = winograd::tiles_across(shape);
  const int down = winograd::tiles_down(shape);
  const std::int64_t top = tile / across % down * (folded ? 1 : kTile) - above;
  const std::int64_t left = tile % across * (folded ? kFoldedTile * kTile : kTile) - before;
  std::uint64_t inside = 0;
  for (std::int64_t row = 0; row < kSide; ++row) {
    const std::int64_t y = folded ? top : top + row;
    const std::int64_t x = folded ? left + row * kTile : left;
    const auto columns_before = [&](std::int64_t end) {
      return (1U << std::clamp<std::int64_t>(end - x, 0, kSide)) - 1;
    };
    if (y >= 0 && y < shape.height)
      inside |= std::uint64_t{columns_before(shape.width) & ~columns_before(0)} << row * kSide;
  }
  return {images, ((tile / across / down * shape.height + top) * shape.width + left) * channels,
          (folded ? kTile : shape.width) * channels, channels, inside};
}

template <class Down, class Along, class From, class To>
HWY_INLINE void transform_tile(const From from, const To to, int channels) {
  for (std::int64_t channel = 0; channel < channels; channel += kLanes) {
    Vector half[Down::kFrom][Along::kTo];
    Vector line[kSide];
    for (int row = 0; row < Down::kFrom; ++row) {
#pragma GCC unroll 8
      for (int i = 0; i < Along::kFrom; ++i)
        line[i] = from.holds(row, i) ? load(from.at(row, i) + channel) : splat(0);
      Along::apply(line, half[row]);
    }
    for (int column = 0; column < Along::kTo; ++column) {
      Vector result[Down::kTo];
#pragma GCC unroll 8
      for (int i = 0; i < Down::kFrom; ++i) line[i] = half[i][column];
      Down::apply(line, result);
#pragma GCC unroll 8
      for (int i = 0; i < Down::kTo; ++i) {
        if (to.holds(i, column)) store(result[i], to.at(i, column) + channel);
      }
    }
  }
}

// Between points and the tile itself, which is lower if it is folded.
template <template <int, int> class Transform, class From, class To>
HWY_INLINE void transform_own(const ConvShape& shape, const From from, const To to) {
  if (winograd::folds(shape)) {
    transform_tile<Transform<kFoldedTile, kSide>, Transform<kTile, kSide>>(from, to, shape.out);
  } else {
    transform_tile<Transform<kTile, kSide>, Transform<kTile, kSide>>(from, to, shape.out);
  }
}

void input_tiles(const ConvShape& shape, const Block& block, const float* input, float* points) {
  for (std::int64_t tile = block.tiles.begin; tile < block.tiles.end; ++tile, points += shape.in) {
    transform_tile<InputToPoints, InputToPoints>(
        patch_of(shape, tile, input, shape.in, shape.top, shape.left),
        Points<float>{points, block.point_step}, shape.in);
  }
}

void output_tiles(const ConvShape& shape, const Block& block, const float* points, float* output) {
  for (std::int64_t tile = block.tiles.begin; tile < block.tiles.end; ++tile, points += shape.out) {
    transform_own<PointsToOutput>(shape, Points<const float>{points, block.point_step},
                                  patch_of(shape, tile, output, shape.out, 0, 0));
  }
}

void gradient_tiles(const ConvShape& shape, const Block& block, const float* gradient,
                    float* points) {
  for (std::int64_t tile = block.tiles.begin; tile < block.tiles.end; ++tile, points += shape.out) {
    transform_own<GradientToPoints>(shape, patch_of(shape, tile, gradient, shape.out, 0, 0),
                                    Points<float>{points, block.point_step});
  }
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(input_tiles);
HWY_EXPORT(output_tiles);
HWY_EXPORT(gradient_tiles);

void winograd::transform_input(const ConvShape& shape, const Block& block, const float* input,
                               float* points) {
  HWY_DYNAMIC_DISPATCH(input_tiles)(shape, block, input, points);
}

void winograd::transform_output(const ConvShape& shape, const Block& block, const float* points,
                                float* output) {
  HWY_DYNAMIC_DISPATCH(output_tiles)(shape, block, points, output);
}

void winograd::transform_gradient(const ConvShape& shape, const Block& block,
                                  const float* output_gradient, float* points) {
  HWY_DYNAMIC_DISPATCH(gradient_tiles)(shape, block, output_gradient, points);
}

}  // namespace hcnn::kernels
#endif

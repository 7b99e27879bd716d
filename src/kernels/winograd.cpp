#include "kernels/winograd.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/product.hpp"
#include "kernels/scratch.hpp"
#include "kernels/winograd_tiles.hpp"

namespace hcnn::kernels::winograd {
namespace {

constexpr std::int64_t kTilesInBlock = 32;

// What a tap of `taps` contributes to a point, along one axis.
double tap_weight(int point, int tap, int taps) {
  if (point == kSide - 1) return tap == taps - 1 ? 1 : 0;
  double weight = 1;
  for (int power = 0; power < tap; ++power) weight *= kRoots[point];
  for (int other = 0; other < kSide - 1; ++other) {
    if (other != point) weight /= kRoots[point] - kRoots[other];
  }
  return weight;
}

// [kPoints][taps]: the same over both axes.
std::vector<float> kernel_transform(const ConvShape& shape) {
  const int height = folds(shape) ? kFoldedKernel : kKernel;
  const int pitch = folds(shape) ? kTile : kKernel;
  std::vector<float> matrix(std::size_t{kPoints} * shape.taps());
  for (int tap = 0; tap < shape.taps(); ++tap) {
    const int line = std::min(tap / pitch, height - 1);
    std::array<double, kSide> along{};
    for (int point = 0; point < kSide; ++point)
      along[point] = tap_weight(point, tap - line * pitch, kKernel);
    for (int row = 0; row < kSide; ++row) {
      const double down = tap_weight(row, line, height);
      for (int column = 0; column < kSide; ++column)
        matrix[(row * kSide + column) * shape.taps() + tap] =
            static_cast<float>(down * along[column]);
    }
  }
  return matrix;
}

std::int64_t tile_count(const ConvShape& shape) {
  return shape.batch * tiles_down(shape) * tiles_across(shape);
}

// The extra cache line keeps the 64 points out of each other's cache sets.
std::int64_t point_step(const ConvShape& shape) {
  return kTilesInBlock * std::max(shape.in, shape.out) + kChannelBlock;
}

template <class Work>
void for_each_block(const ConvShape& shape, Range tiles, const Work& work) {
  for (std::int64_t first = tiles.begin; first < tiles.end; first += kTilesInBlock) {
    work(Block{{first, std::min(first + kTilesInBlock, tiles.end)}, point_step(shape)});
  }
}

}  // namespace

bool serves(const ConvShape& shape) {
  constexpr int kFewestFolded = 9;  // a shorter row is quicker directly
  const bool fits = folds(shape)
                        ? shape.taps() >= kFewestFolded && shape.taps() <= kKernel * kKernel
                        : shape.kernel_height == kKernel && shape.kernel_width == kKernel;
  return fits && shape.dilation == 1 && shape.in % kChannelBlock == 0 &&
         shape.out % kChannelBlock == 0;
}

void convolve(const ConvShape& shape, const float* input, const float* weights, float* output) {
  const std::int64_t pairs = std::int64_t{shape.in} * shape.out;
  const Scratch kernel = scratch(kPoints * pairs);
  multiply({.rows = grid_offsets(kPoints, shape.taps()), .depth = shape.taps(), .columns = pairs},
           kernel_transform(shape).data(), weights, kernel.get());

  const std::int64_t step = point_step(shape);
  const auto rows = grid_offsets(kTilesInBlock, shape.in);
  parallel_parts(tile_count(shape), parts_for(tile_count(shape)), [&](int /*part*/, Range tiles) {
    // Each point's products overwrite the point before it, which halves the memory in use.
    const Scratch points = scratch((kPoints + 1) * step);
    for_each_block(shape, tiles, [&](const Block& block) {
      transform_input(shape, block, input, &points[step]);
      const Product product{.rows = std::span(rows).first(block.tiles.size()),
                            .depth = shape.in,
                            .columns = shape.out};
      for (std::int64_t point = 0; point < kPoints; ++point) {
        multiply(product, &points[(point + 1) * step], &kernel[point * pairs],
                 &points[point * step]);
      }
      transform_output(shape, block, points.get(), output);
    });
  });
}

void weight_gradient(const ConvShape& shape, const float* input, const float* output_gradient,
                     float* weight_gradient) {
  const std::int64_t pairs = std::int64_t{shape.in} * shape.out;
  const std::int64_t step = point_step(shape);
  const auto rows = grid_offsets(shape.in, 1);
  const Scratch total =
      sum_in_parts(tile_count(shape), kPoints * pairs, [&](Range tiles, float* sums) {
        const Scratch inputs = scratch(kPoints * step);
        const Scratch gradients = scratch(kPoints * step);
        for_each_block(shape, tiles, [&](const Block& block) {
          transform_input(shape, block, input, inputs.get());
          transform_gradient(shape, block, output_gradient, gradients.get());
          const Product product{.rows = rows,
                                .depth = block.tiles.size(),
                                .depth_step = shape.in,
                                .columns = shape.out,
                                .accumulate = true};
          for (std::int64_t point = 0; point < kPoints; ++point) {
            multiply(product, &inputs[point * step], &gradients[point * step],
                     sums + point * pairs);
          }
        });
      });
  multiply({.rows = grid_offsets(shape.taps(), 1),
            .depth = kPoints,
            .depth_step = shape.taps(),
            .columns = pairs},
           kernel_transform(shape).data(), total.get(), weight_gradient);
}

}  // namespace hcnn::kernels::winograd

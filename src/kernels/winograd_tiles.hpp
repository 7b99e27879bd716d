// The transforms between images and Winograd's 8 x 8 points, for a block of tiles.
#pragma once

#include <array>
#include <cstdint>

#include "hcnn/base/parallel.hpp"
#include "hcnn/kernels/conv.hpp"

namespace hcnn::kernels::winograd {

inline constexpr int kTile = 4;
inline constexpr int kKernel = 5;
inline constexpr int kSide = kTile + kKernel - 1;
inline constexpr int kPoints = kSide * kSide;

// Where polynomials are evaluated along each axis. The eighth point is infinity.
inline constexpr std::array<double, kSide - 1> kRoots{0, 1, -1, 2, -2, 0.5, -0.5};

// A row is read as lines that begin kTile pixels apart and overlap. Tap 4 a + b is then tap (a, b)
// of a kernel 6 high and 5 wide, whose tiles are 3 lines of 4 pixels.
inline constexpr int kFoldedKernel = 6;
inline constexpr int kFoldedTile = kSide - kFoldedKernel + 1;

inline bool folds(const ConvShape& shape) { return shape.kernel_height == 1; }

inline int tiles_across(const ConvShape& shape) {
  return divide_up(shape.width, folds(shape) ? kFoldedTile * kTile : kTile);
}
inline int tiles_down(const ConvShape& shape) {
  return divide_up(shape.height, folds(shape) ? 1 : kTile);
}

// Tiles are numbered through the batch, row by row. A block of them, transformed, is
// [point][tile][channel], with `point_step` floats from one point to the next.
struct Block {
  Range tiles;
  std::int64_t point_step = 0;
};

void transform_input(const ConvShape& shape, const Block& block, const float* input, float* points);
void transform_output(const ConvShape& shape, const Block& block, const float* points,
                      float* output);

// The transpose of transform_output.
void transform_gradient(const ConvShape& shape, const Block& block, const float* output_gradient,
                        float* points);

}  // namespace hcnn::kernels::winograd

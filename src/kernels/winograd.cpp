#include "kernels/winograd.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/product.hpp"
#include "kernels/scratch.hpp"
#include "kernels/winograd_tiles.hpp"
#include "kernels/winograd_triples.hpp"

namespace hcnn::kernels::winograd {
namespace {

// What a tap of `taps` contributes to a point of `points`, along one axis.
double tap_weight(int point, int points, int tap, int taps) {
  if (point == points - 1) return tap == taps - 1 ? 1 : 0;
  double weight = 1;
  for (int power = 0; power < tap; ++power) weight *= kRoots[point];
  for (int other = 0; other < points - 1; ++other) {
    if (other != point) weight /= kRoots[point] - kRoots[other];
  }
  return weight;
}

std::vector<float> square_kernel_transform(const ConvShape& shape) {
  const int height = folds(shape) ? kFoldedKernel : kKernel;
  const int pitch = folds(shape) ? kTile : kKernel;
  std::vector<float> matrix(std::size_t{kPoints} * shape.taps());
  for (int tap = 0; tap < shape.taps(); ++tap) {
    const int line = std::min(tap / pitch, height - 1);
    std::array<double, kSide> along{};
    for (int point = 0; point < kSide; ++point)
      along[point] = tap_weight(point, kSide, tap - line * pitch, kKernel);
    for (int row = 0; row < kSide; ++row) {
      const double down = tap_weight(row, kSide, line, height);
      for (int column = 0; column < kSide; ++column)
        matrix[(row * kSide + column) * shape.taps() + tap] =
            static_cast<float>(down * along[column]);
    }
  }
  return matrix;
}

std::vector<float> triple_kernel_transform() {
  std::vector<float> matrix(std::size_t{triples::kPoints} * triples::kTaps);
  for (int i = 0; i < std::ssize(matrix); ++i) {
    matrix[i] = static_cast<float>(
        tap_weight(i / triples::kTaps, triples::kPoints, i % triples::kTaps, triples::kTaps));
  }
  return matrix;
}

// How one convolution is cut into tiles and transformed.
struct Scheme {
  using Transform = void(const ConvShape&, const Block&, const float*, float*);

  std::int64_t points;
  std::int64_t tiles;
  std::int64_t tiles_in_block;
  std::vector<float> kernel;  // [points][taps]
  Transform *input, *output, *gradient;

  // The extra cache line keeps the points out of each other's cache sets.
  [[nodiscard]] std::int64_t point_step(const ConvShape& shape) const {
    return tiles_in_block * std::max(shape.in, shape.out) + kChannelBlock;
  }

  template <class Work>
  void for_each_block(const ConvShape& shape, Range some, const Work& work) const {
    for (std::int64_t first = some.begin; first < some.end; first += tiles_in_block)
      work(Block{{first, std::min(first + tiles_in_block, some.end)}, point_step(shape)});
  }
};

Scheme scheme_of(const ConvShape& shape) {
  if (is_triple(shape)) {
    return {.points = triples::kPoints,
            .tiles = shape.batch * shape.height * triples::tiles_across(shape),
            .tiles_in_block = 48,
            .kernel = triple_kernel_transform(),
            .input = triples::transform_input,
            .output = triples::transform_output,
            .gradient = triples::transform_gradient};
  }
  return {.points = kPoints,
          .tiles = shape.batch * tiles_down(shape) * tiles_across(shape),
          .tiles_in_block = 32,
          .kernel = square_kernel_transform(shape),
          .input = transform_input,
          .output = transform_output,
          .gradient = transform_gradient};
}

}  // namespace

bool is_triple(const ConvShape& shape) {
  return shape.kernel_height == 1 && shape.kernel_width == triples::kTaps;
}

bool serves(const ConvShape& shape) {
  constexpr double kFewestPixelsInTriple = 2.5;  // on average; emptier tiles save nothing
  constexpr int kFewestFolded = 9;               // a shorter row is quicker directly
  if (shape.in % kChannelBlock != 0 || shape.out % kChannelBlock != 0) return false;
  if (is_triple(shape))
    return kFewestPixelsInTriple * static_cast<double>(triples::tiles_across(shape)) <= shape.width;
  if (shape.dilation != 1) return false;
  return folds(shape) ? shape.taps() >= kFewestFolded && shape.taps() <= kKernel * kKernel
                      : shape.kernel_height == kKernel && shape.kernel_width == kKernel;
}

void convolve(const ConvShape& shape, const float* input, const float* weights, float* output,
              const float* bias) {
  const Scheme scheme = scheme_of(shape);
  const std::int64_t pairs = std::int64_t{shape.in} * shape.out;
  const Scratch kernel = scratch(scheme.points * pairs);
  multiply(
      {.rows = grid_offsets(scheme.points, shape.taps()), .depth = shape.taps(), .columns = pairs},
      scheme.kernel.data(), weights, kernel.get());

  const std::int64_t step = scheme.point_step(shape);
  const auto rows = grid_offsets(scheme.tiles_in_block, shape.in);
  parallel_parts(scheme.tiles, parts_for(scheme.tiles), [&](int /*part*/, Range tiles) {
    // Each point's products overwrite the point before it, which halves the memory in use.
    const Scratch points = scratch((scheme.points + 1) * step);
    scheme.for_each_block(shape, tiles, [&](const Block& block) {
      scheme.input(shape, block, input, &points[step]);
      const Product product{.rows = std::span(rows).first(block.tiles.size()),
                            .depth = shape.in,
                            .columns = shape.out};
      for (std::int64_t point = 0; point < scheme.points; ++point) {
        multiply(product, &points[(point + 1) * step], &kernel[point * pairs],
                 &points[point * step]);
      }
      if (bias == nullptr) {
        scheme.output(shape, block, points.get(), output);
      } else {
        triples::transform_rectified(shape, block, points.get(), bias, output);
      }
    });
  });
}

void weight_gradient(const ConvShape& shape, const float* input, const float* output_gradient,
                     float* weight_gradient) {
  const Scheme scheme = scheme_of(shape);
  const std::int64_t pairs = std::int64_t{shape.in} * shape.out;
  const std::int64_t step = scheme.point_step(shape);
  const auto rows = grid_offsets(shape.in, 1);
  const Scratch total =
      sum_in_parts(scheme.tiles, scheme.points * pairs, [&](Range tiles, float* sums) {
        const Scratch inputs = scratch(scheme.points * step);
        const Scratch gradients = scratch(scheme.points * step);
        scheme.for_each_block(shape, tiles, [&](const Block& block) {
          scheme.input(shape, block, input, inputs.get());
          scheme.gradient(shape, block, output_gradient, gradients.get());
          const Product product{.rows = rows,
                                .depth = block.tiles.size(),
                                .depth_step = shape.in,
                                .columns = shape.out,
                                .accumulate = true};
          for (std::int64_t point = 0; point < scheme.points; ++point) {
            multiply(product, &inputs[point * step], &gradients[point * step],
                     sums + point * pairs);
          }
        });
      });
  multiply({.rows = grid_offsets(shape.taps(), 1),
            .depth = scheme.points,
            .depth_step = shape.taps(),
            .columns = pairs},
           scheme.kernel.data(), total.get(), weight_gradient);
}

}  // namespace hcnn::kernels::winograd

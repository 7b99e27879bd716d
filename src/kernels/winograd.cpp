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

bool is_triple(const ConvShape& shape) {
  return shape.kernel_height == 1 && shape.kernel_width == triples::kTaps;
}

// How one convolution is cut into tiles and transformed.
struct Scheme {
  using Transform = void(const ConvShape&, const Block&, const float*, float*);

  std::int64_t points;
  std::int64_t tiles_in_image;
  std::int64_t tiles_in_block;
  std::vector<float> kernel;  // [points][taps]
  Transform *input, *output, *gradient;

  // The extra cache line keeps the points out of each other's cache sets.
  [[nodiscard]] std::int64_t point_step(const ConvShape& shape) const {
    return tiles_in_block * std::max(shape.in, shape.out) + kChannelBlock;
  }

  // Of [points][pairs], the next point's. Those of a triple are few, and stay in cache.
  [[nodiscard]] std::span<const float> point_after(std::int64_t point, const float* all,
                                                   std::int64_t pairs) const {
    if (points == triples::kPoints) return {};
    return {all + (point + 1) % points * pairs, static_cast<std::size_t>(pairs)};
  }

  // Roughly the pixels of the block that begins at tile `first`. None if `images` is null.
  [[nodiscard]] std::span<const float> block_from(std::int64_t first, const ConvShape& shape,
                                                  const float* images, int channels) const {
    if (images == nullptr) return {};
    const auto start_of = [&](std::int64_t tile) {
      return images +
             std::min(tile * shape.pixels() / tiles_in_image, shape.batch * shape.pixels()) *
                 channels;
    };
    return {start_of(first), start_of(first + tiles_in_block)};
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
            .tiles_in_image = shape.height * triples::tiles_across(shape),
            .tiles_in_block = 48,
            .kernel = triple_kernel_transform(),
            .input = triples::transform_input,
            .output = triples::transform_output,
            .gradient = triples::transform_gradient};
  }
  return {.points = kPoints,
          .tiles_in_image = std::int64_t{tiles_down(shape)} * tiles_across(shape),
          .tiles_in_block = 32,
          .kernel = square_kernel_transform(shape),
          .input = transform_input,
          .output = transform_output,
          .gradient = transform_gradient};
}

// A convolution with its weights transformed, which threads may apply at once.
struct Prepared {
  Prepared(const ConvShape& conv, const float* weights)
      : shape(conv),
        scheme(scheme_of(conv)),
        pairs(std::int64_t{conv.in} * conv.out),
        kernel(scratch(scheme.points * pairs)),
        rows(grid_offsets(scheme.tiles_in_block, conv.in)) {
    multiply(
        {.rows = grid_offsets(scheme.points, conv.taps()), .depth = conv.taps(), .columns = pairs},
        scheme.kernel.data(), weights, kernel.get());
  }

  // Each point's products overwrite the point before it, which halves the memory in use.
  [[nodiscard]] Scratch workspace() const {
    return scratch((scheme.points + 1) * scheme.point_step(shape));
  }

  // Calls write(block) as each block's products stand in `points`, a workspace. `output` is where
  // that will write, or null if the images are in cache.
  template <class Write>
  void apply(Range tiles, const float* input, const float* output, float* points,
             const Write& write) const {
    const std::int64_t step = scheme.point_step(shape);
    scheme.for_each_block(shape, tiles, [&](const Block& block) {
      scheme.input(shape, block, input, points + step);
      const Product product{.rows = std::span(rows).first(block.tiles.size()),
                            .depth = shape.in,
                            .columns = shape.out};
      std::array upcoming{
          std::span<const float>(), scheme.block_from(block.tiles.begin, shape, output, shape.out),
          scheme.block_from(block.tiles.end, shape, output == nullptr ? nullptr : input, shape.in)};
      for (std::int64_t point = 0; point < scheme.points; ++point) {
        upcoming[0] = scheme.point_after(point, kernel.get(), pairs);
        multiply(product, points + (point + 1) * step, &kernel[point * pairs],
                 points + point * step, upcoming);
      }
      write(block);
    });
  }

  ConvShape shape;
  Scheme scheme;
  std::int64_t pairs;
  Scratch kernel;
  std::vector<std::int64_t> rows;
};

}  // namespace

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

void convolve(const ConvShape& shape, const float* input, const float* weights, float* output) {
  const Prepared conv(shape, weights);
  const std::int64_t tiles = shape.batch * conv.scheme.tiles_in_image;
  const std::int64_t block_size = conv.scheme.tiles_in_block;
  const std::int64_t blocks = divide_up(tiles, block_size);
  constexpr std::int64_t kBlocksInPiece = 6;
  parallel_parts(blocks, pieces_for(blocks, kBlocksInPiece), [&](int /*part*/, Range piece) {
    const Range some{piece.begin * block_size, std::min(tiles, piece.end * block_size)};
    const Scratch points = conv.workspace();
    conv.apply(some, input, output, points.get(),
               [&](const Block& block) { conv.scheme.output(shape, block, points.get(), output); });
  });
}

// A few images go through every layer before the next few begin, and so stay in cache.
void convolve_rectified(std::span<const RectifiedConv> layers, const float* input, float* output) {
  std::vector<Prepared> convs;
  convs.reserve(layers.size());
  for (const RectifiedConv& layer : layers) convs.emplace_back(layer.shape, layer.weights);
  const Prepared& first = convs.front();
  const std::int64_t size = first.shape.pixels() * first.shape.in;
  const std::int64_t few = divide_up(first.scheme.tiles_in_block, first.scheme.tiles_in_image);
  parallel_parts(first.shape.batch, parts_for(first.shape.batch), [&](int /*part*/, Range images) {
    const Scratch points = first.workspace();
    const std::array between{scratch(few * size), scratch(few * size)};
    for (std::int64_t image = images.begin; image < images.end; image += few) {
      const std::int64_t count = std::min(few, images.end - image);
      const float* from = input + image * size;
      for (std::size_t i = 0; i < convs.size(); ++i) {
        const Prepared& conv = convs[i];
        float* const to = i + 1 == convs.size() ? output + image * size : between[i % 2].get();
        conv.apply({0, count * conv.scheme.tiles_in_image}, from, nullptr, points.get(),
                   [&](const Block& block) {
                     triples::transform_rectified(conv.shape, block, points.get(), layers[i].bias,
                                                  to);
                   });
        from = to;
      }
    }
  });
}

void weight_gradient(const ConvShape& shape, const float* input, const float* output_gradient,
                     float* weight_gradient) {
  const Scheme scheme = scheme_of(shape);
  const std::int64_t pairs = std::int64_t{shape.in} * shape.out;
  const std::int64_t step = scheme.point_step(shape);
  const auto rows = grid_offsets(shape.in, 1);
  const std::int64_t count = shape.batch * scheme.tiles_in_image;
  const Scratch total =
      sum_in_parts(count, parts_for(count), scheme.points * pairs, [&](Range tiles, float* sums) {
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
          std::array upcoming{
              std::span<const float>(), scheme.block_from(block.tiles.end, shape, input, shape.in),
              scheme.block_from(block.tiles.end, shape, output_gradient, shape.out)};
          for (std::int64_t point = 0; point < scheme.points; ++point) {
            upcoming[0] = scheme.point_after(point, sums, pairs);
            multiply(product, &inputs[point * step], &gradients[point * step], sums + point * pairs,
                     upcoming);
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

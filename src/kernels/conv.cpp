// Direct convolution, an image at a time, as products over a zero-padded copy that stays in cache.
#include "hcnn/kernels/conv.hpp"

#include <algorithm>
#include <array>

#include "kernels/narrow_conv.hpp"
#include "kernels/product.hpp"
#include "kernels/scratch.hpp"
#include "kernels/winograd.hpp"

namespace hcnn::kernels {
namespace {

constexpr std::int64_t kImagesInPiece = 10;

// The layout of one input image with zeros to its left and right.
struct Padded {
  explicit Padded(const ConvShape& conv)
      : shape(conv),
        pitch((conv.width + std::int64_t{conv.kernel_width - 1} * conv.dilation) * conv.in) {}

  [[nodiscard]] Scratch room() const {
    return zeros(shape.kernel_width == 1 ? 1 : shape.height * pitch);
  }

  // Returns the image in this layout: itself if it needs no zeros, or else its copy in `room`.
  const float* of(const float* image, float* room) const {
    if (shape.kernel_width == 1) return image;
    const std::int64_t row_size = std::int64_t{shape.width} * shape.in;
    for (std::int64_t row = 0; row < shape.height; ++row) {
      std::copy_n(image + row * row_size, row_size,
                  room + row * pitch + std::int64_t{shape.left} * shape.in);
    }
    return room;
  }

  // What lies in one piece under some rows of the kernel: each, or if it is dilated each tap.
  struct Pieces {
    std::int64_t count, step, size;
  };
  [[nodiscard]] Pieces pieces(Range kernel_rows) const {
    if (shape.dilation == 1)
      return {kernel_rows.size(), pitch, std::int64_t{shape.kernel_width} * shape.in};
    return {shape.kernel_width, std::int64_t{shape.dilation} * shape.in, shape.in};
  }

  // Where the first of some kernel rows lies for the first of some output rows.
  [[nodiscard]] std::int64_t start(Range rows, Range kernel_rows) const {
    return (rows.begin + kernel_rows.begin - shape.top) * pitch;
  }

  ConvShape shape;
  std::int64_t pitch;
};

// An output row and a kernel row meet where they read the image, and not the zeros above or below.
// A band is a run of rows of one kind that all meet the same rows of the other.
struct Band {
  Range own, met;
};

std::vector<Band> bands_of(const ConvShape& shape, std::int64_t own_rows, std::int64_t other_rows) {
  std::vector<Band> bands;
  for (std::int64_t row = 0; row < own_rows; ++row) {
    const Range met{std::max<std::int64_t>(0, shape.top - row),
                    std::min(other_rows, shape.height + shape.top - row)};
    if (met.size() <= 0) continue;
    if (bands.empty() || bands.back().met.begin != met.begin || bands.back().met.end != met.end)
      bands.push_back({{row, row}, met});
    ++bands.back().own.end;
  }
  return bands;
}

// A convolution to whole channel blocks, which threads may apply at once.
struct Direct {
  Direct(const ConvShape& shape, const float* kernel)
      : layout(shape),
        weights(kernel),
        bands(bands_of(shape, shape.height, shape.kernel_height)),
        pixels(grid_offsets(shape.height, layout.pitch, shape.width, shape.in)) {}

  void apply(const float* image, float* room, float* result, Upcoming upcoming) const {
    const ConvShape& shape = layout.shape;
    const float* const padded = layout.of(image, room);
    for (const auto& [rows, kernel_rows] : bands) {
      const Padded::Pieces pieces = layout.pieces(kernel_rows);
      multiply({.rows = std::span(pixels).first(rows.size() * shape.width),
                .segments = pieces.count,
                .segment_step = pieces.step,
                .depth = pieces.size,
                .columns = shape.out},
               padded + layout.start(rows, kernel_rows),
               weights + shape.weight_row(kernel_rows.begin * shape.kernel_width, 0),
               result + rows.begin * shape.width * shape.out, upcoming);
    }
  }

  Padded layout;
  const float* weights;
  std::vector<Band> bands;
  std::vector<std::int64_t> pixels;
};

// Calls work(one input, one output, upcoming), where the next image's two are upcoming.
template <class Float, class Work>
void for_each_image(const ConvShape& shape, Range images, const float* input, Float* output,
                    const Work& work) {
  const std::int64_t in_size = shape.pixels() * shape.in;
  const std::int64_t out_size = shape.pixels() * shape.out;
  for (std::int64_t image = images.begin; image < images.end; ++image) {
    const std::int64_t last = std::min(image + 2, images.end);
    std::array<std::span<const float>, 2> upcoming{
        {{input + (image + 1) * in_size, input + last * in_size},
         {output + (image + 1) * out_size, output + last * out_size}}};
    work(input + image * in_size, output + image * out_size, upcoming);
  }
}

void convolve_narrow(const ConvShape& shape, const float* input, const float* weights,
                     float* output) {
  const ConvShape wide = narrow::columns_shape(shape);
  const Scratch kernel = narrow::columns_weights(shape, weights);
  const Direct conv(wide, kernel.get());
  parallel_parts(shape.batch, pieces_for(shape.batch, kImagesInPiece),
                 [&](int /*part*/, Range images) {
                   const Scratch columns = scratch(wide.pixels() * wide.out);
                   for_each_image(shape, images, input, output,
                                  [&](const float* image, float* result, Upcoming upcoming) {
                                    conv.apply(image, nullptr, columns.get(), upcoming);
                                    narrow::sum_columns(shape, columns.get(), result);
                                  });
                 });
}

void convolve_direct(const ConvShape& shape, const float* input, const float* weights,
                     float* output) {
  const Direct conv(shape, weights);
  parallel_parts(shape.batch, pieces_for(shape.batch, kImagesInPiece),
                 [&](int /*part*/, Range images) {
                   const Scratch room = conv.layout.room();
                   for_each_image(shape, images, input, output,
                                  [&](const float* image, float* result, Upcoming upcoming) {
                                    conv.apply(image, room.get(), result, upcoming);
                                  });
                 });
}

}  // namespace

void convolve(Cpu /*cpu*/, const ConvShape& shape, const float* input, const float* weights,
              float* output) {
  if (winograd::serves(shape)) {
    winograd::convolve(shape, input, weights, output);
  } else if (shape.out % kChannelBlock == 0) {
    convolve_direct(shape, input, weights, output);
  } else {
    convolve_narrow(shape, input, weights, output);
  }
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
  const Padded layout(shape);
  const std::vector<Band> bands = bands_of(shape, shape.kernel_height, shape.height);
  const Padded::Pieces all = layout.pieces({0, shape.kernel_height});
  const auto taps = grid_offsets(all.count, all.step, all.size, 1);
  const auto add_image = [&](const float* padded, const float* gradient, float* sums,
                             Upcoming upcoming) {
    for (const auto& [kernel_rows, rows] : bands) {
      multiply({.rows = std::span(taps).first(kernel_rows.size() * shape.kernel_width * shape.in),
                .segments = rows.size(),
                .segment_step = layout.pitch,
                .depth = shape.width,
                .depth_step = shape.in,
                .columns = shape.out,
                .accumulate = true},
               padded + layout.start(rows, kernel_rows),
               gradient + rows.begin * shape.width * shape.out,
               sums + shape.weight_row(kernel_rows.begin * shape.kernel_width, 0), upcoming);
    }
  };
  const int parts = pieces_for(shape.batch, 2 * kImagesInPiece);
  const Scratch total =
      sum_in_parts(shape.batch, parts, shape.weights(), [&](Range images, float* sums) {
        const Scratch room = layout.room();
        for_each_image(shape, images, input, output_gradient,
                       [&](const float* image, const float* gradient, Upcoming upcoming) {
                         add_image(layout.of(image, room.get()), gradient, sums, upcoming);
                       });
      });
  std::copy_n(total.get(), shape.weights(), weight_gradient);
}

}  // namespace hcnn::kernels

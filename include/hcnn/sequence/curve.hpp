// Space-filling curves: where each element of a list lies in an image.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace hcnn {

// `line` is the list itself, as one row: what the one-dimensional models read.
enum class Curve : std::uint8_t { hilbert, reshape, snake, diag_snake, line };
constexpr auto names_of(Curve /*tag*/) {
  return std::array{"hilbert", "reshape", "snake", "diag-snake", "line"};
}

inline constexpr std::array kPapersCurves{Curve::hilbert, Curve::reshape, Curve::snake,
                                          Curve::diag_snake};

struct Layout {
  int height = 0;
  int width = 0;
  std::vector<std::int32_t> pixel;  // row * width + column of each element
};

// The Hilbert curve is cropped to the rows and columns in use, and the paper's other curves fill
// that same rectangle.
Layout lay_out(Curve curve, int elements);

// The paper's Gamma: the mean over the maximum, across pairs of elements, of their distance in the
// list times their distance in the image.
double long_range_measure(const Layout& layout);

}  // namespace hcnn

// Space-filling curves: where each element of a list lies in an image.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace hcnn {

enum class Curve : std::uint8_t { hilbert };
constexpr auto names_of(Curve /*tag*/) { return std::array{"hilbert"}; }

struct Layout {
  int height = 0;
  int width = 0;
  std::vector<std::int32_t> pixel;  // row * width + column of each element
};

// Lays `elements` along the curve, in the rows and columns that the Hilbert curve needs for them.
Layout lay_out(Curve curve, int elements);

}  // namespace hcnn

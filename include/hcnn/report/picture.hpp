// A record's image, for people.
#pragma once

#include <string>
#include <string_view>

#include "hcnn/sequence/encoding.hpp"

namespace hcnn {

// SVG of a window: each pixel in the colour of its k-mer's first base, under the curve's path.
std::string draw_window(std::string_view title, std::string_view bases, const Encoding& encoding);

}  // namespace hcnn

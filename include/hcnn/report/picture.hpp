// A record's image, for people.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "hcnn/sequence/encoding.hpp"

namespace hcnn {

// SVG of a window: each pixel in the colour of its k-mer's first base, under the curve's path.
std::string draw_window(std::string_view title, std::string_view bases, const Encoding& encoding);

// The same with each pixel shaded by the mean importance of its bases. `offset` bases of the record
// come before the window.
std::string draw_importance(std::string_view title, std::string_view bases,
                            std::span<const float> importance, const Encoding& encoding,
                            std::int64_t offset);

}  // namespace hcnn

// Sequence logos.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hcnn {

// SVG in which each base is as tall as its importance, and hangs below the line if that is
// negative. `offset` bases of the record come before them.
std::string draw_logo(std::string_view title, std::string_view bases,
                      std::span<const float> importance, std::int64_t offset);

}  // namespace hcnn

// Text and tables as HTML or SVG.
#pragma once

#include <string>
#include <string_view>

#include "hcnn/report/tables.hpp"

namespace hcnn {

// Safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);

std::string as_html(const Table& table);

}  // namespace hcnn

// Splitting a row of a table into cells.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hcnn {

enum class Quotes : std::uint8_t {
  clean,  // every quoted cell is closed, and ends there
  stray,  // text follows a closing quote, so that cell was kept as written
  open,   // the row stops inside a quoted cell
};

// Replaces `cells` with those of `row`, trimmed and unquoted.
Quotes split_cells(std::string_view row, char separator, std::vector<std::string>& cells);

}  // namespace hcnn

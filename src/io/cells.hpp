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
// It stops after `most` cells and one more.
Quotes split_cells(std::string_view row, char separator, std::vector<std::string>& cells,
                   std::size_t most = SIZE_MAX);

// The same without the empty cells at its end. With a space for the separator, any run of blanks
// parts two cells.
void split_row(std::string_view row, char separator, std::vector<std::string>& cells,
               std::size_t most = SIZE_MAX);

}  // namespace hcnn

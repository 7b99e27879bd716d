// Finding a table's separator, header and columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hcnn/io/line_reader.hpp"
#include "hcnn/io/record_reader.hpp"

namespace hcnn {

struct TableShape {
  char separator = ',';
  std::vector<std::string> header;  // empty if there is none
  std::size_t width = 0;
  std::size_t sequence = 0;
  std::optional<std::size_t> label;
  std::optional<std::size_t> id;
};

// Reads `lines` up to the table's first record.
TableShape find_table_shape(LineReader& lines, const Columns& columns);

}  // namespace hcnn

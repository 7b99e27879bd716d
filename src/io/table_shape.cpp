#include "io/table_shape.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "hcnn/base/error.hpp"
#include "hcnn/base/names.hpp"
#include "io/cells.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

// In order of preference, as plain_name() gives them.
constexpr std::array kSequenceNames{"sequence", "sequences", "seq", "dna", "dnasequence", "bases"};
constexpr std::array kLabelNames{"label", "labels", "class", "target", "category", "y"};
constexpr std::array kIdNames{"id", "name", "seqid", "sequenceid", "seqname", "identifier"};

std::string plain_name(std::string_view cell) {
  std::string name = lower_case(cell);
  std::erase_if(name, [](char letter) {
    return std::string_view(" _-#.").find(letter) != std::string_view::npos;
  });
  return name;
}

std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       const std::string& given,
                                       std::span<const char* const> usual) {
  const std::array only{given.c_str()};
  for (const char* name : given.empty() ? usual : only) {
    const auto found = std::ranges::find(header, plain_name(name), plain_name);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

std::optional<TableShape> as_header(const std::vector<std::string>& cells, char separator,
                                    const Columns& columns) {
  const auto sequence = find_column(cells, columns.sequence, kSequenceNames);
  if (!sequence) return std::nullopt;
  return TableShape{.separator = separator,
                    .header = cells,
                    .width = cells.size(),
                    .sequence = *sequence,
                    .label = find_column(cells, columns.label, kLabelNames),
                    .id = find_column(cells, columns.id, kIdNames)};
}

// The splice format is `class, name, sequence` with no header.
std::optional<TableShape> as_splice_record(std::vector<std::string> cells, char separator) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (cells.size() != 3 || !looks_like_sequence(cells[2])) return std::nullopt;
  return TableShape{.separator = separator, .width = 3, .sequence = 2, .label = 0, .id = 1};
}

int columns_found(const TableShape& shape) { return (shape.label ? 1 : 0) + (shape.id ? 1 : 0); }

void check_header(const TableShape& shape, const Columns& columns, const LineReader& lines,
                  std::int64_t line) {
  const auto check = [&](std::optional<std::size_t> column, const std::string& given) {
    if (!column && !given.empty()) {
      lines.refuse_at(line, std::format("no column is called {}; choose one of {}", shown(given),
                                        shown(joined(shape.header))));
    }
    if (column &&
        std::ranges::count(shape.header, plain_name(shape.header[*column]), plain_name) > 1) {
      lines.refuse_at(
          line, std::format("two columns are called {}; rename one", shown(shape.header[*column])));
    }
  };
  check(shape.sequence, columns.sequence);
  check(shape.label, columns.label);
  check(shape.id, columns.id);
}

}  // namespace

TableShape find_table_shape(LineReader& lines, const Columns& columns) {
  std::optional<TableShape> best;
  std::size_t lines_to_pass = 0;
  std::vector<std::string> cells;
  const Line* row = nullptr;
  bool in_records = false;
  for (std::size_t ahead = 0;
       ahead < kMostTitleLines && !in_records && lines.peek(ahead) != nullptr; ++ahead) {
    row = lines.peek(ahead);
    for (const char separator : {'\t', ',', ';'}) {
      split_cells(row->text, separator, cells);
      in_records = in_records || std::ranges::any_of(cells, looks_like_sequence);
      // A title may hold a column's name too. The row that names the most columns is the header.
      const auto header = as_header(cells, separator, columns);
      if (header && (!best || columns_found(*header) > columns_found(*best))) {
        best = header;
        lines_to_pass = ahead + 1;
      } else if (!best && columns.sequence.empty()) {
        best = as_splice_record(cells, separator);
        lines_to_pass = ahead;
      }
    }
  }
  if (!best) {
    lines.refuse_at(in_records ? row->number : lines.peek()->number,
                    std::format("found no header with a {} column; give CSV or TSV with a header "
                                "(--sequence-column names another), '>name' records, or rows of "
                                "'class, name, sequence'",
                                shown(columns.sequence.empty() ? "sequence" : columns.sequence)));
  }
  Line passed;
  for (std::size_t i = 0; i < lines_to_pass; ++i) lines.next(passed);
  if (!best->header.empty()) check_header(*best, columns, lines, passed.number);
  return *best;
}

}  // namespace hcnn

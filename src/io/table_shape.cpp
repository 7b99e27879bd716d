#include "io/table_shape.hpp"

#include <algorithm>

#include "hcnn/base/names.hpp"
#include "io/cells.hpp"
#include "io/column_names.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

using Cells = std::vector<std::string>;

std::optional<TableShape> as_header(const Cells& cells, char separator, const Columns& columns) {
  const auto sequence = find_column(cells, columns.sequence, kSequenceNames);
  if (!sequence || *sequence >= cells.size() ||
      (is_dna(cells[*sequence]) && as_position(columns.sequence)))
    return std::nullopt;
  return TableShape{.separator = separator,
                    .header = cells,
                    .width = cells.size(),
                    .sequence = *sequence,
                    .label = find_column(cells, columns.label, kLabelNames),
                    .id = find_column(cells, columns.id, kIdNames)};
}

int columns_found(const TableShape& shape) { return (shape.label ? 1 : 0) + (shape.id ? 1 : 0); }

void check_columns(const TableShape& shape, const Columns& columns, const LineReader& lines,
                   std::int64_t line) {
  const auto check = [&](std::optional<std::size_t> column, const std::string& given) {
    if (column.value_or(shape.width) >= shape.width && !given.empty()) {
      lines.refuse_at(
          line,
          std::format("no column is called {}; choose {}a number from 1 to {}", shown(given),
                      shape.header.empty() ? "" : "one of " + shown(joined(shape.header)) + ", or ",
                      shape.width));
    }
    if (column && !shape.header.empty() && !as_position(given) &&
        std::ranges::count(shape.header, plain_name(shape.header[*column]), plain_name) > 1) {
      lines.refuse_at(
          line, std::format("two columns are called {}; rename one", shown(shape.header[*column])));
    }
  };
  check(shape.sequence, columns.sequence);
  check(shape.label, columns.label);
  check(shape.id, columns.id);
}

[[noreturn]] void refuse_as_shapeless(const LineReader& lines, std::int64_t line,
                                      const Columns& columns) {
  lines.refuse_at(
      line, std::format("found no header with a {} column, and this is no row of DNA (is it "
                        "protein?) nor an interval; give FASTA, FASTQ, a table, whose column "
                        "--sequence-column can name, or BED, whose rows begin with a chromosome "
                        "and then a start and an end in plain digits",
                        shown(columns.sequence.empty() ? "sequence" : columns.sequence)));
}

void pass_lines(LineReader& lines, std::size_t count) {
  for (Line passed; count > 0; --count) lines.next(passed);
}

// With no header to name them, labels are the column that repeats and names the one that does not.
void tell_columns_apart(TableShape& shape, LineReader& lines) {
  constexpr std::size_t kRowsSampled = 2000;
  std::vector<Cells> columns(shape.width);
  Cells cells;
  for (std::size_t ahead = 0; ahead < kRowsSampled && lines.peek(ahead) != nullptr; ++ahead) {
    split_row(lines.peek(ahead)->text, shape.separator, cells);
    for (std::size_t i = 0; i < std::min(cells.size(), shape.width); ++i)
      columns[i].push_back(clean_label(cells[i]));
  }
  std::vector<std::size_t> repeating;
  std::vector<std::size_t> distinct;
  for (std::size_t i = 0; i < shape.width; ++i) {
    if (i != shape.sequence && i != shape.label && i != shape.id)
      (repeat_like_labels(columns[i]) ? repeating : distinct).push_back(i);
  }
  if (shape.width == 3 && shape.sequence == 2 && repeating.size() + distinct.size() == 2 &&
      repeating.size() != 1) {
    shape.label = 0;  // the splice format
    shape.id = 1;
    return;
  }
  if (!shape.label && repeating.size() > 1) {
    lines.refuse_at(
        lines.peek()->number,
        std::format("the table has no header, and its labels could be column {} or {}; add "
                    "a header, or give --label-column a number",
                    repeating[0] + 1, repeating[1] + 1));
  }
  if (!shape.label && !repeating.empty()) shape.label = repeating.front();
  if (!shape.id && !distinct.empty()) shape.id = distinct.front();
}

// `first` is the first line with a cell that looks like a sequence.
TableShape shape_without_header(LineReader& lines, std::size_t first, char separator,
                                const Columns& columns) {
  Cells cells;
  split_row(lines.peek(first)->text, separator, cells);
  const auto given = find_column({}, columns.sequence, {});
  if (!given && !columns.sequence.empty())
    refuse_as_shapeless(lines, lines.peek(first)->number, columns);
  if (!given && std::ranges::count_if(cells, looks_like_sequence) > 1) {
    lines.refuse_at(
        lines.peek(first)->number,
        "the table has no header, and several columns of DNA; give --sequence-column a number");
  }
  TableShape shape{
      .separator = separator,
      .width = cells.size(),
      .sequence = given.value_or(std::ranges::find_if(cells, looks_like_sequence) - cells.begin()),
      .label = find_column({}, columns.label, {}),
      .id = find_column({}, columns.id, {})};
  check_columns(shape, columns, lines, lines.peek(first)->number);
  // A line above that has as many cells is no title: it is a short record, a bad one, or a header.
  for (std::size_t ahead = 0; ahead < first; ++ahead) {
    split_row(lines.peek(ahead)->text, separator, cells);
    if (cells.size() != shape.width || cells.front().starts_with('#')) continue;
    if (is_dna(cells[shape.sequence]))
      first = ahead;
    else if (shape.width > 1 || cells.front().find(' ') == std::string::npos)
      refuse_as_shapeless(lines, lines.peek(ahead)->number, columns);
  }
  pass_lines(lines, first);
  tell_columns_apart(shape, lines);
  return shape;
}

}  // namespace

TableShape find_table_shape(LineReader& lines, const Columns& columns) {
  std::optional<TableShape> best;
  std::size_t header = 0;
  Cells cells;
  for (std::size_t ahead = 0; ahead < kMostTitleLines && lines.peek(ahead) != nullptr; ++ahead) {
    std::optional<char> of_record;
    for (const char separator : {'\t', ',', ';'}) {
      split_cells(lines.peek(ahead)->text, separator, cells);
      if (!of_record && std::ranges::any_of(cells, looks_like_sequence)) of_record = separator;
      // A title may hold a column's name too. The row that names the most columns is the header.
      const auto shape = as_header(cells, separator, columns);
      if (shape && (cells.size() > 1 || !as_position(columns.sequence)) &&
          (!best || columns_found(*shape) > columns_found(*best))) {
        best = shape;
        header = ahead;
      }
    }
    if (of_record && !best) return shape_without_header(lines, ahead, *of_record, columns);
    if (of_record) break;
  }
  if (!best) refuse_as_shapeless(lines, lines.peek()->number, columns);
  check_columns(*best, columns, lines, lines.peek(header)->number);
  pass_lines(lines, header + 1);
  return *best;
}

}  // namespace hcnn

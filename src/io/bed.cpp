#include "hcnn/io/bed.hpp"

#include <algorithm>

#include "hcnn/base/error.hpp"
#include "io/cells.hpp"
#include "io/column_names.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

using Cells = std::vector<std::string>;

bool is_remark(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('"')) text.remove_prefix(1);
  const std::string word = lower_case(text.substr(0, text.find_first_of(" \t,;")));
  return text.starts_with('#') || word == "track" || word == "browser";
}

bool is_interval(const Cells& cells) {
  return cells.size() >= 3 && !cells[0].empty() && as_position(cells[1]) && as_position(cells[2]);
}

// The separator with which a line is an interval.
std::optional<char> separator_of(std::string_view text) {
  Cells cells;
  for (const char separator : {'\t', ' ', ',', ';'}) {
    split_row(text, separator, cells);
    if (!is_remark(text) && is_interval(cells)) return separator;
  }
  return std::nullopt;
}

struct BedColumns {
  std::optional<std::size_t> name, strand, summit, label;
};

BedColumns columns_of(const Cells& header, std::size_t width, const Columns& given,
                      const LineReader& lines, std::int64_t line) {
  constexpr std::size_t kNarrowPeakWidth = 10;
  const auto required = [&](const std::string& name, std::span<const char* const> usual) {
    const auto found = find_column(header, name, usual);
    if (!name.empty() && (!found || *found >= width))
      lines.refuse_at(line,
                      std::format("there is no column {}; give its number from 1", shown(name)));
    return found;
  };
  BedColumns columns{.name = required(given.id, kIdNames),
                     .label = required(given.label, kLabelNames)};
  if (header.empty()) {
    if (!columns.name && columns.label != 3) columns.name = 3;
    columns.strand = 5;
    if (width == kNarrowPeakWidth) columns.summit = kNarrowPeakWidth - 1;
  } else {
    columns.strand = find_column(header, "", std::array{"strand"});
    columns.summit = find_column(header, "", std::array{"peak", "summit"});
  }
  return columns;
}

Interval interval_of(const Cells& cells, const BedColumns& columns, const LineReader& lines,
                     std::int64_t line) {
  if (!is_interval(cells))
    lines.refuse_at(line, "this is not an interval; give a chromosome, a start and an end");
  const auto cell = [&](std::optional<std::size_t> column) {
    return column && *column < cells.size() && cells[*column] != "." ? cells[*column] : "";
  };
  const Range range{as_position(cells[1]).value_or(0), as_position(cells[2]).value_or(0)};
  if (range.end < range.begin) lines.refuse_at(line, "the end is before the start; swap them");
  Interval interval{.chromosome = clean_name(cells[0]),
                    .range = range,
                    .centre = (range.begin + range.end) / 2,
                    .reversed = cell(columns.strand) == "-",
                    .name = clean_name(cell(columns.name)),
                    .label = clean_label(cell(columns.label)),
                    .line = line};
  if (interval.name.empty())
    interval.name = std::format("{}:{}-{}", interval.chromosome, range.begin, range.end);
  const std::string summit = cell(columns.summit);
  if (!summit.empty() && as_number(summit) != -1) {
    const std::optional<std::int64_t> offset = as_position(summit);
    if (!offset || *offset > range.size()) {
      lines.refuse_at(line,
                      std::format("the summit {} is not an offset inside the peak; correct it, "
                                  "or keep only the first six columns",
                                  shown(summit)));
    }
    interval.centre = range.begin + offset.value_or(0);
  }
  return interval;
}

}  // namespace

bool holds_intervals(LineReader& lines, bool expected) {
  for (std::size_t ahead = 0; ahead < kMostTitleLines && lines.peek(ahead) != nullptr; ++ahead) {
    const std::string_view text = trimmed(lines.peek(ahead)->text);
    if (text.starts_with('>') || text.starts_with('@')) return false;
    if (expected && separator_of(text)) return true;
    Cells cells;
    for (const char separator : {'\t', ',', ';'}) {
      split_cells(text, separator, cells);
      if (std::ranges::any_of(cells, looks_like_sequence) ||
          (cells.size() > 3 && find_column(cells, "", kSequenceNames)))
        return false;
    }
    if (separator_of(text)) return true;
  }
  return false;
}

std::vector<Interval> read_intervals(LineReader& lines, const Columns& columns) {
  std::vector<Line> above;
  std::optional<char> separator;
  while (lines.peek() != nullptr && !(separator = separator_of(lines.peek()->text)))
    lines.next(above.emplace_back());
  if (!separator)
    refuse("{}: holds no intervals; give BED: a chromosome, a start and an end", lines.name());
  Cells header;
  Cells cells;
  for (const Line& line : above) {
    split_row(line.text, *separator, cells);
    if (cells.size() < 3) continue;
    if (find_column({cells[1]}, "", std::array{"start", "chromstart", "begin"})) {
      header = cells;
    } else if (!is_remark(line.text) && (as_number(cells[1]) || as_number(cells[2])) &&
               (*separator != ' ' || cells[0].starts_with("chr"))) {
      interval_of(cells, {}, lines, line.number);  // a bad record, and no title
    }
  }
  split_row(lines.peek()->text, *separator, cells);
  const BedColumns found = columns_of(header, cells.size(), columns, lines, lines.peek()->number);
  std::vector<Interval> intervals;
  for (Line line; lines.next(line);) {
    split_row(line.text, separator_of(line.text).value_or(*separator), cells);
    if (cells.empty() || cells == header || is_remark(line.text)) continue;
    intervals.push_back(interval_of(cells, found, lines, line.number));
  }
  return intervals;
}

}  // namespace hcnn

// Records that are the rows of a table.
#include <algorithm>
#include <format>

#include "io/cells.hpp"
#include "io/table_shape.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

class TableReader final : public TextReader {
 public:
  TableReader(std::unique_ptr<LineReader> source, const Columns& columns)
      : TextReader(std::move(source)), shape_(find_table_shape(lines(), columns)) {}

  [[nodiscard]] bool has_labels() const override { return shape_.label.has_value(); }

 private:
  bool read(Record& record) override {
    // Spreadsheets write an empty row as separators, and concatenated files repeat their header.
    do {
      if (!read_row()) return false;
    } while (filled_cells() == 0 || cells_ == shape_.header);

    if (filled_cells() > shape_.width) {
      lines().refuse_at(row_.number,
                        std::format("the row has {} cells and the table {} columns; quote a cell "
                                    "that holds the separator, or name every column",
                                    filled_cells(), shape_.width));
    }
    cells_.resize(shape_.width);
    record.line = row_.number;
    append_bases(record, cells_[shape_.sequence], row_);
    if (shape_.label) record.label = cells_[*shape_.label];
    if (shape_.id) record.name = cells_[*shape_.id];
    return true;
  }

  // A quoted cell may run over several lines, but must then close cleanly: a stray quote would
  // otherwise swallow the records that follow it.
  bool read_row() {
    constexpr int kMostLinesInRow = 1000;
    if (!lines().next(row_)) return false;
    Quotes quotes = split_cells(row_.text, shape_.separator, cells_);
    Line more;
    for (int count = 1; quotes == Quotes::open; ++count) {
      const bool goes_on = count < kMostLinesInRow && lines().next(more);
      if (goes_on) quotes = split_cells(row_.text += ' ' + more.text, shape_.separator, cells_);
      if (!goes_on || quotes == Quotes::stray) {
        lines().refuse_at(row_.number, "a quote is opened and not closed; close or remove it");
      }
    }
    return true;
  }

  [[nodiscard]] std::size_t filled_cells() const {
    std::size_t filled = cells_.size();
    while (filled > 0 && cells_[filled - 1].empty()) --filled;
    return filled;
  }

  TableShape shape_;
  Line row_;
  std::vector<std::string> cells_;
};

}  // namespace

std::unique_ptr<RecordReader> read_table(std::unique_ptr<LineReader> lines,
                                         const Columns& columns) {
  return std::make_unique<TableReader>(std::move(lines), columns);
}

}  // namespace hcnn

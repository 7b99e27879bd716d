// What the readers of text formats share: the lines, and the checks on every record.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "hcnn/io/line_reader.hpp"
#include "hcnn/io/record_reader.hpp"
#include "hcnn/sequence/alphabet.hpp"

namespace hcnn {

// How far down a file its first record or header may be.
inline constexpr std::size_t kMostTitleLines = 1000;

// How far a reader looks ahead to tell where labels are.
inline constexpr std::size_t kLinesSampled = 3000;

inline constexpr std::string_view kUseDnaLetters =
    "use A, C, G, T or IUPAC codes such as N (not protein, and no alignment gaps)";

class TextReader : public RecordReader {
 public:
  explicit TextReader(std::unique_ptr<LineReader> lines) : lines_(std::move(lines)) {}

  bool next(Record& record) final;
  [[nodiscard]] std::string place_of(const Record& record) const final;

 protected:
  // Adds `text`, which stands on `line`, to the record's bases.
  void append_bases(Record& record, std::string_view text, const Line& line);

  LineReader& lines() { return *lines_; }

 private:
  // Fills an empty record as the file has it. Returns false at the end.
  virtual bool read(Record& record) = 0;

  void refuse_if_cut(const Record& record);

  std::unique_ptr<LineReader> lines_;
  std::int64_t records_ = 0;
  std::size_t common_length_ = 0;  // of all records so far, or 0 once they differ
  bool ends_in_bases_ = false;     // the file stops, with no line end, in the latest record's bases
};

// Whether a title line could not be this: it is DNA of some length.
bool looks_like_sequence(std::string_view text);

// Records that open with '>'. The next line of `lines` is the first such.
std::unique_ptr<RecordReader> read_headed_records(std::unique_ptr<LineReader> lines);

// The same for '@'.
std::unique_ptr<RecordReader> read_fastq(std::unique_ptr<LineReader> lines);

// CSV or TSV, with a header or without.
std::unique_ptr<RecordReader> read_table(std::unique_ptr<LineReader> lines, const Columns& columns);

}  // namespace hcnn

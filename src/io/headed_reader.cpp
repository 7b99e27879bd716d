// Records that open with a '>' line: the paper's three-line format, and FASTA, which is the same
// without the label.
#include <format>
#include <vector>

#include "hcnn/base/error.hpp"
#include "hcnn/sequence/alphabet.hpp"
#include "io/header_labels.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

bool is_header(const Line* line) { return line != nullptr && trimmed(line->text).starts_with('>'); }

// Whether `last`, which ends a record of several lines, is a label and not the rest of a wrapped
// sequence. A label such as N or T is DNA too, but FASTA wraps at a round width.
bool looks_like_label(std::string_view last, std::string_view before) {
  constexpr std::size_t kLongestDnaLikeLabel = 8;
  constexpr std::size_t kWidestWrap = 120;
  const bool wrapped = before.size() <= kWidestWrap && before.size() % 10 == 0;
  if (is_dna(last)) return last.size() <= kLongestDnaLikeLabel && !wrapped;
  // A line of sequence with one wrong letter is an error to report, not a label.
  return !looks_like_sequence(last.substr(0, last.size() / 2)) &&
         !looks_like_sequence(last.substr(last.size() / 2));
}

// Votes over the first records, so that one bad record is reported and does not decide the format.
bool ends_records_with_labels(LineReader& lines) {
  int votes = 0;
  for (std::size_t i = 1; i < kLinesSampled && lines.peek(i) != nullptr; ++i) {
    if (lines.peek(i + 1) != nullptr && !is_header(lines.peek(i + 1))) continue;
    const Line* before = lines.peek(i - 1);
    const std::string_view last = trimmed(lines.peek(i)->text);
    if (is_header(before) || !looks_like_label(last, trimmed(before->text))) {
      votes -= 1;
    } else {
      votes += is_dna(last) ? 1 : 4;
    }
  }
  return votes > 0;
}

std::vector<std::string> first_headers(LineReader& lines) {
  std::vector<std::string> headers;
  for (std::size_t i = 0; i < kLinesSampled && lines.peek(i) != nullptr; ++i) {
    if (is_header(lines.peek(i))) headers.emplace_back(trimmed(lines.peek(i)->text).substr(1));
  }
  return headers;
}

class HeadedReader final : public TextReader {
 public:
  explicit HeadedReader(std::unique_ptr<LineReader> source)
      : TextReader(std::move(source)),
        labelled_(ends_records_with_labels(lines())),
        labelled_in_header_(!labelled_ && headers_hold_labels(first_headers(lines()))) {}

  [[nodiscard]] bool has_labels() const override { return labelled_ || labelled_in_header_; }

 private:
  bool read(Record& record) override {
    if (!lines().next(line_)) return false;
    record.name = trimmed(line_.text).substr(1);
    record.line = line_.number;
    if (labelled_in_header_) record.label = label_in_header(record.name);
    while (!at_record_end()) {
      lines().next(line_);
      const std::string_view text = trimmed(line_.text);
      if (labelled_ && at_record_end() && !record.bases.empty() && !looks_like_sequence(text)) {
        record.label = text;
      } else {
        append_bases(record, text, line_);
      }
    }
    return true;
  }

  bool at_record_end() { return lines().peek() == nullptr || is_header(lines().peek()); }

  bool labelled_;  // by a last line
  bool labelled_in_header_;
  Line line_;
};

}  // namespace

std::unique_ptr<RecordReader> read_headed_records(std::unique_ptr<LineReader> lines) {
  return std::make_unique<HeadedReader>(std::move(lines));
}

}  // namespace hcnn

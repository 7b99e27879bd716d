// FASTQ, wrapped or not. A line of qualities may begin with any sign, so they are counted.
#include <format>

#include "hcnn/base/error.hpp"
#include "io/header_labels.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

bool begins_with(const Line* line, char sign) {
  return line != nullptr && trimmed(line->text).starts_with(sign);
}

std::vector<std::string> first_headers(LineReader& lines) {
  std::vector<std::string> headers;
  for (std::size_t i = 0; i < kLinesSampled && lines.peek(i + 1) != nullptr; ++i) {
    if (begins_with(lines.peek(i), '@') && is_dna(lines.peek(i + 1)->text))
      headers.emplace_back(trimmed(lines.peek(i)->text).substr(1));
  }
  return headers;
}

class FastqReader final : public TextReader {
 public:
  explicit FastqReader(std::unique_ptr<LineReader> source)
      : TextReader(std::move(source)), labelled_(headers_hold_labels(first_headers(lines()))) {}

  [[nodiscard]] bool has_labels() const override { return labelled_; }

 private:
  bool read(Record& record) override {
    if (!lines().next(line_)) return false;
    if (!begins_with(&line_, '@'))
      lines().refuse_at(line_.number,
                        "a FASTQ record must begin with '@' here; check the record above");
    record.name = trimmed(line_.text).substr(1);
    record.line = line_.number;
    if (labelled_) record.label = label_in_header(record.name);
    while (lines().next(line_) && !begins_with(&line_, '+'))
      append_bases(record, trimmed(line_.text), line_);
    std::size_t qualities = 0;
    while (qualities < record.bases.size() && lines().next(line_))
      qualities += trimmed(line_.text).size();
    if (qualities != record.bases.size()) {
      lines().refuse_at(record.line,
                        std::format("record {} has {} bases and not as many qualities; check "
                                    "that the file is not truncated",
                                    shown(record.name), record.bases.size()));
    }
    return true;
  }

  bool labelled_;
  Line line_;
};

}  // namespace

std::unique_ptr<RecordReader> read_fastq(std::unique_ptr<LineReader> lines) {
  return std::make_unique<FastqReader>(std::move(lines));
}

}  // namespace hcnn

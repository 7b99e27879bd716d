#include "hcnn/io/record_reader.hpp"

#include "hcnn/base/error.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

// The number of title lines above a first '>' or '@' line, if the file is of that kind.
std::optional<std::size_t> lines_above_header(LineReader& lines) {
  for (std::size_t ahead = 0; ahead < kMostTitleLines && lines.peek(ahead) != nullptr; ++ahead) {
    const std::string_view text = trimmed(lines.peek(ahead)->text);
    const Line* const below = lines.peek(ahead + 1);
    if (text.starts_with('>')) return ahead;
    if (text.starts_with('@') && below != nullptr &&
        below->text.find_first_of(",;\t") == std::string::npos)
      return ahead;
    // A line that holds a sequence is a record, and must not be passed over as a title.
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = std::min(text.find_first_of(",;\t\"", start), text.size());
      if (looks_like_sequence(text.substr(start, end - start))) return std::nullopt;
      start = end + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<RecordReader> read_text_records(std::unique_ptr<LineReader> lines,
                                                const Columns& columns) {
  if (lines->peek() == nullptr) refuse("{}: is empty; give a file with records", lines->name());
  if (const auto titles = lines_above_header(*lines)) {
    Line title;
    for (std::size_t i = 0; i < *titles; ++i) lines->next(title);
    const bool is_fastq = trimmed(lines->peek()->text).starts_with('@');
    return is_fastq ? read_fastq(std::move(lines)) : read_headed_records(std::move(lines));
  }
  return read_table(std::move(lines), columns);
}

void require_label(const RecordReader& reader, const Record& record) {
  if (!record.label.empty()) return;
  refuse(
      "{}: record {} has no label; {}", reader.place_of(record), shown(record.name),
      reader.has_labels()
          ? "add it, or check that the file is not truncated"
          : "give one file a class with --class NAME=FILE, a table with a 'label' column (or "
            "name one with --label-column), '>name|label' headers, or for peaks alone --negatives");
}

void require_kmer(const Record& record, int k, const std::function<std::string()>& place) {
  if (std::ssize(record.bases) >= k) return;
  refuse("{}: record {} has {} bases, fewer than k = {}; remove it, or train with a smaller --k",
         place(), shown(record.name), record.bases.size(), k);
}

}  // namespace hcnn

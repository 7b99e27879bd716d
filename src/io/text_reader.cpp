#include "io/text_reader.hpp"

#include "hcnn/base/error.hpp"
#include "hcnn/sequence/alphabet.hpp"

namespace hcnn {
bool looks_like_sequence(std::string_view text) {
  constexpr std::size_t kShortest = 12;
  text = trimmed(text);
  return text.size() >= kShortest && is_dna(text);
}

bool TextReader::next(Record& record) {
  record.name.clear();
  record.bases.clear();
  record.label.clear();
  if (!read(record)) {
    if (records_ == 0) refuse("{}: holds no records; check that it is whole", lines_->name());
    return false;
  }
  ++records_;
  record.name = clean_name(record.name);
  record.label = clean_label(record.label);
  if (record.name.empty()) record.name = std::to_string(records_);
  if (record.bases.empty()) {
    lines_->refuse_at(
        record.line,
        std::format("record {} has no sequence; add it or remove the record", shown(record.name)));
  }
  refuse_if_cut(record);
  return true;
}

// A plain file that was cut inside its last sequence shows it only by that sequence's length.
void TextReader::refuse_if_cut(const Record& record) {
  constexpr int kRecordsThatSetALength = 10;
  if (ends_in_bases_ && records_ > kRecordsThatSetALength && record.bases.size() < common_length_) {
    lines_->refuse_at(
        record.line,
        std::format("the file looks truncated: it stops after {} bases where every "
                    "other record has {}; copy it again, or end the line if it is whole",
                    record.bases.size(), common_length_));
  }
  common_length_ = records_ == 1 || record.bases.size() == common_length_ ? record.bases.size() : 0;
}

std::string TextReader::place_of(const Record& record) const {
  return std::format("{}, line {}", lines_->name(), record.line);
}

void TextReader::append_bases(Record& record, std::string_view text, const Line& line) {
  const std::size_t bad = append_clean(text, record.bases);
  if (bad != std::string_view::npos) {
    lines_->refuse_at(line.number, std::format("{} at base {} is not a DNA letter; {}",
                                               shown(text.substr(bad, 1)), record.bases.size() + 1,
                                               kUseDnaLetters));
  }
  ends_in_bases_ = !line.ended && line.text.ends_with(text);
}

}  // namespace hcnn

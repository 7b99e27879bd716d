#include "hcnn/io/fasta_stream.hpp"

#include <cstring>

#include "hcnn/base/error.hpp"
#include "hcnn/sequence/alphabet.hpp"
#include "io/text_reader.hpp"

namespace hcnn {

std::string FastaStream::place() const { return std::format("{}, line {}", name(), line_); }

// Passes line ends, and the blanks that begin a line. Returns false at the end of the file.
bool FastaStream::refill() {
  for (;; ++place_) {
    while (place_ == block_.size()) {
      block_.clear();
      place_ = 0;
      if (!file_.read_block(block_)) return false;
    }
    const char byte = block_[place_];
    if (byte == '\r' || byte == '\n') {
      line_ += byte == '\n' && after_carriage_return_ ? 0 : 1;
      at_line_start_ = true;
    }
    after_carriage_return_ = byte == '\r';
    if (byte == '\0') refuse("{}: {}", place(), kNotPlainText);
    if (!at_line_start_ || std::strchr("\r\n \t\xef\xbb\xbf", byte) == nullptr) return true;
  }
}

// Up to the end of the line or of the block.
std::string_view FastaStream::next_piece() {
  const std::string_view piece(&block_[place_], std::strcspn(&block_[place_], "\r\n"));
  place_ += piece.size();
  at_line_start_ = false;
  return piece;
}

std::string FastaStream::rest_of_line() {
  constexpr std::size_t kMostKept = 4096;
  std::string text;
  do {
    text += next_piece().substr(0, kMostKept - text.size());
  } while (place_ == block_.size() && refill() && !at_line_start_);
  return text;
}

bool FastaStream::next_chromosome(std::string& name) {
  for (std::string rest; begun_ && read_bases(rest);) rest.clear();
  bool only_titles = true;
  while (only_titles && refill() && block_[place_] != '>')
    only_titles = !looks_like_sequence(rest_of_line()) && std::cmp_less(line_, kMostTitleLines);
  if (!begun_ && !(only_titles && refill()))
    refuse("{}: does not begin with a '>name' line; give a FASTA file", this->name());
  if (!refill()) return false;
  begun_ = true;
  const std::string where = place();
  const std::string header = clean_name(rest_of_line().substr(1));
  name = header.substr(0, header.find(' '));
  if (name.empty()) refuse("{}: the chromosome has no name; add one after the '>'", where);
  return true;
}

bool FastaStream::read_bases(std::string& bases) {
  if (!refill() || (at_line_start_ && block_[place_] == '>')) return false;
  const std::string_view piece = next_piece();
  const std::size_t bad = append_clean(piece, bases);
  if (bad != std::string_view::npos)
    refuse("{}: {} is not a DNA letter; {}", place(), shown(piece.substr(bad, 1)), kUseDnaLetters);
  return true;
}

}  // namespace hcnn

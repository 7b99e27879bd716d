#include "hcnn/io/line_reader.hpp"

#include <cstring>

#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

constexpr std::size_t kLongestLine = std::size_t{1} << 30;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
}  // namespace

void LineReader::refuse_at(std::int64_t line, std::string_view message) const {
  refuse("{}, line {}: {}", name(), line, message);
}

bool LineReader::refill() {
  while (place_ == block_.size()) {
    block_.clear();
    place_ = 0;
    if (!file_.read_block(block_)) return false;
  }
  return true;
}

bool LineReader::read_line(Line& line) {
  do {
    if (after_carriage_return_ && refill() && block_[place_] == '\n') ++place_;
    after_carriage_return_ = false;
    if (!refill()) return false;
    line.text.clear();
    line.number = ++lines_;
    line.ended = false;
    while (!line.ended && refill()) {
      const std::size_t size = std::strcspn(&block_[place_], "\r\n");  // stops at a zero byte too
      line.text.append(block_, place_, size);
      place_ += size;
      if (line.text.size() > kLongestLine) refuse_at(lines_, "the line is over 1 GiB; split it");
      if (place_ == block_.size()) continue;
      if (block_[place_] == '\0') refuse_at(lines_, kNotPlainText);
      line.ended = true;
      after_carriage_return_ = block_[place_++] == '\r';
    }
    // Any line may have the mark, since files get concatenated.
    if (line.text.starts_with(kByteOrderMark)) line.text.erase(0, kByteOrderMark.size());
  } while (trimmed(line.text).empty());
  return true;
}

bool LineReader::next(Line& line) {
  if (peeked_.empty()) return read_line(line);
  line = std::move(peeked_.front());
  peeked_.pop_front();
  return true;
}

const Line* LineReader::peek(std::size_t ahead) {
  while (peeked_.size() <= ahead) {
    Line line;
    if (!read_line(line)) return nullptr;
    peeked_.push_back(std::move(line));
  }
  return &peeked_[ahead];
}

}  // namespace hcnn

// The lines of a text file that are not blank, whichever line ends it uses.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include "hcnn/io/input_file.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {

inline constexpr std::string_view kNotPlainText =
    "this is not plain text (a spreadsheet, UTF-16, a damaged file?); save it as UTF-8 text, plain "
    "or gzip";

struct Line {
  std::string text;
  std::int64_t number = 0;  // from 1
  bool ended = true;        // false for a last line with no line end
};

class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path) : file_(path) {}

  bool next(Line& line);

  // The line `ahead` places after the next, or null. It stays to be read.
  const Line* peek(std::size_t ahead = 0);

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  // Throws an InputError that begins with the file and the line.
  [[noreturn]] void refuse_at(std::int64_t line, std::string_view message) const;

 private:
  bool read_line(Line& line);
  bool refill();

  InputFile file_;
  std::string block_;
  std::size_t place_ = 0;
  std::int64_t lines_ = 0;
  bool after_carriage_return_ = false;
  std::deque<Line> peeked_;
};

}  // namespace hcnn

// The variants of a VCF file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hcnn/io/line_reader.hpp"

namespace hcnn {

// Its texts are as the file has them.
struct Variant {
  std::string chromosome;
  std::int64_t position = 0;  // from 1
  std::string id;
  std::string reference;
  std::vector<std::string> alternates;
  std::int64_t line = 0;
};

class VcfReader {
 public:
  explicit VcfReader(const std::filesystem::path& path);

  // Returns false after the last. Throws InputError for a bad line.
  bool next(Variant& variant);

  [[nodiscard]] const LineReader& lines() const { return lines_; }

 private:
  LineReader lines_;
  std::size_t width_ = 0;  // of the last line
};

}  // namespace hcnn

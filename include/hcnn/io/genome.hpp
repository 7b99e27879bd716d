// A genome in memory, at two bits a base.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hcnn/base/parallel.hpp"
#include "hcnn/io/chromosome_names.hpp"

namespace hcnn {

// The window of `width` bases around `centre`. One that would pass an end of the chromosome is
// moved inward, and a shorter chromosome is taken whole.
constexpr Range window_around(std::int64_t centre, std::int64_t width,
                              std::int64_t chromosome_length) {
  const std::int64_t begin =
      std::max<std::int64_t>(0, std::min(centre - width / 2, chromosome_length - width));
  return {begin, std::min(begin + width, chromosome_length)};
}

class Genome {
 public:
  explicit Genome(const std::filesystem::path& fasta);

  [[nodiscard]] const ChromosomeNames& names() const { return names_; }
  [[nodiscard]] std::int64_t length(int chromosome) const {
    return starts_[chromosome + 1] - starts_[chromosome];
  }

  // `range` must lie inside the chromosome.
  [[nodiscard]] std::string bases(int chromosome, Range range) const;

 private:
  struct AmbiguousRun {
    Range range;
    char letter;
  };

  void append(std::string_view bases);

  // Chromosomes lie end to end.
  ChromosomeNames names_;
  std::vector<std::int64_t> starts_{0};
  std::int64_t size_ = 0;
  std::vector<std::uint8_t> packed_;
  std::vector<AmbiguousRun> ambiguous_;
};

}  // namespace hcnn

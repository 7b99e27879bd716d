// Stratified cross-validation folds.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "hcnn/dataset/dataset.hpp"

namespace hcnn {

enum class Split : std::uint8_t { overlap_free, random, chromosome, given };
constexpr auto names_of(Split /*tag*/) {
  return std::array{"overlap-free", "random", "chromosome", "given"};
}

struct FoldRule {
  Split split = Split::overlap_free;
  int folds = 10;
  // The paper's way: half of the held-out records validate and half test. Otherwise all of them
  // test, and validation records come from the rest.
  bool halve_held_out = false;
  std::uint64_t seed = 0;
};

// Records, ascending. Under the overlap-free and chromosome splits no two of the three lists share
// a stretch.
struct Fold {
  std::vector<std::int32_t> training;
  std::vector<std::int32_t> validation;
  std::vector<std::int32_t> test;
  std::int64_t left_out = 0;  // records in none, since they overlap a record held out from them
};

class Folds {
 public:
  // Keeps a reference to `dataset`. Throws InputError if it has too few records.
  Folds(const Dataset& dataset, const FoldRule& rule);

  // Throws InputError if nothing is left to train, validate or test on.
  [[nodiscard]] Fold fold(int index) const;

 private:
  const Dataset* dataset_;
  FoldRule rule_;
  Lists<std::int32_t> units_;     // records that stay together
  std::vector<int> record_fold_;  // that holds each record out, or -1
};

}  // namespace hcnn

// How much of a fold's test set could be answered from memory.
#pragma once

#include <cstdint>

#include "hcnn/dataset/folds.hpp"

namespace hcnn {

struct Leakage {
  std::int64_t overlapping = 0;      // test records that overlap a training record
  std::int64_t neighbour_right = 0;  // of those, the ones whose neighbour has their label
};

// A test record's neighbour is the training record with which it shares most stretches. A stretch
// that several training records hold counts for the first of them.
Leakage measure_leakage(const Dataset& dataset, const Fold& fold);

}  // namespace hcnn

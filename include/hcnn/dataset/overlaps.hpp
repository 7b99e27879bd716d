// Which records share sequence.
#pragma once

#include <cstdint>
#include <vector>

#include "hcnn/dataset/lists.hpp"

namespace hcnn {

inline constexpr int kOverlapBases = 50;

// Two records overlap if they are in one set. Sets, unlike pairs, stay few where a repeat is
// common.
struct Overlaps {
  Lists<std::int32_t> sets;     // ascending records that all hold some stretch
  Array<std::int64_t> weights;  // for each set, how many stretches exactly its records hold
  Array<std::int32_t> group;    // for each record: records chained by overlaps share a number
};

// Finds the records that share kOverlapBases in a row on either strand, or are identical. A run of
// ten or more ambiguous letters is a gap that no stretch crosses; fewer are read as A.
Overlaps find_overlaps(const Texts& sequences);

// How many records each group has.
std::vector<std::int64_t> group_sizes(const Overlaps& overlaps);

}  // namespace hcnn

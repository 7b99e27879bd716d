// Whether labels depend on the strand of a record, or on where things lie in it.
#pragma once

#include <cstdint>
#include <span>

#include "hcnn/dataset/dataset.hpp"

namespace hcnn {

struct Symmetry {
  bool strand_matters = false;
  bool position_matters = false;
};

// From a sample of the windows of `records`, by the test that docs/method.md describes. Position
// matters if a shift by `shift` bases would lose something.
Symmetry find_symmetry(const Dataset& dataset, const Encoding& encoding,
                       std::span<const std::int32_t> records, int shift);

}  // namespace hcnn

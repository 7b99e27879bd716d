// Units are the records that a split keeps together. This makes them and deals them out.
#pragma once

#include <cstdint>
#include <vector>

#include "hcnn/base/random.hpp"
#include "hcnn/dataset/dataset.hpp"

namespace hcnn {

using Units = Lists<std::int32_t>;

Units single_records(std::int64_t records);

// The overlap groups. One of more than `largest` records is cut into pieces of half that size.
Units overlap_units(const Overlaps& overlaps, std::int64_t largest);

// Gives each of the `chosen` units a part, so that part p gets as near to shares[p] of every class
// as the units allow. Returns the parts in the order of `chosen`.
std::vector<int> deal(const Dataset& dataset, const Units& units,
                      const std::vector<std::int32_t>& chosen, const std::vector<double>& shares,
                      Random random);

}  // namespace hcnn

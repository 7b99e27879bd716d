#include "hcnn/dataset/leakage.hpp"

#include <algorithm>
#include <map>

namespace hcnn {

Leakage measure_leakage(const Dataset& dataset, const Fold& fold) {
  const Overlaps& overlaps = dataset.overlaps;
  std::map<std::int32_t, std::map<std::int32_t, std::int64_t>> shared;  // by test, training record
  for (std::int64_t set = 0; set < overlaps.sets.size(); ++set) {
    const auto records = overlaps.sets[set];
    const auto trained = std::ranges::find_if(records, [&](std::int32_t record) {
      return std::ranges::binary_search(fold.training, record);
    });
    if (trained == records.end()) continue;
    for (const std::int32_t record : records) {
      if (std::ranges::binary_search(fold.test, record))
        shared[record][*trained] += overlaps.weights[set];
    }
  }
  Leakage leakage{.overlapping = std::ssize(shared)};
  for (const auto& [record, stretches] : shared) {
    const auto neighbour =
        std::ranges::max_element(stretches, {}, [](const auto& entry) { return entry.second; });
    if (dataset.labels[neighbour->first] == dataset.labels[record]) ++leakage.neighbour_right;
  }
  return leakage;
}

}  // namespace hcnn

// Giving rare classes as much say as common ones.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hcnn {

// Whether one class is over three times as common as another.
bool is_unbalanced(std::span<const std::int64_t> class_sizes);

// A weight for each class, whose mean over `labels` is 1. All classes then weigh the same in all,
// but no record counts for over a hundred others.
std::vector<float> balancing_weights(std::span<const std::int32_t> labels, std::size_t classes);

}  // namespace hcnn

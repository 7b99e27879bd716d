#include "hcnn/train/balance.hpp"

#include <algorithm>

namespace hcnn {

bool is_unbalanced(std::span<const std::int64_t> class_sizes) {
  return std::ranges::max(class_sizes) > 3 * std::ranges::min(class_sizes);
}

std::vector<float> balancing_weights(std::span<const std::int32_t> labels, std::size_t classes) {
  constexpr double kMostWeight = 100;
  std::vector<double> sizes(classes);
  for (const std::int32_t label : labels) ++sizes[label];
  const double largest = std::ranges::max(sizes);
  const auto weight_of = [&](double size) {
    return largest / std::max(size, largest / kMostWeight);
  };
  double total = 0;
  for (const double size : sizes) total += size * weight_of(size);
  std::vector<float> weights(classes);
  std::ranges::transform(sizes, weights.begin(), [&](double size) {
    return static_cast<float>(weight_of(size) * static_cast<double>(labels.size()) / total);
  });
  return weights;
}

}  // namespace hcnn

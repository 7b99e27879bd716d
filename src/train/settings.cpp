#include "hcnn/train/settings.hpp"

#include <cmath>
#include <numbers>

namespace hcnn {

double TrainSettings::rate_at(std::int64_t step, std::int64_t steps) const {
  if (optimiser == Optimiser::adam) return learning_rate;
  constexpr double kRising = 0.15;
  const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
  if (done < kRising) return learning_rate * done / kRising;
  return learning_rate * (1 + std::cos(std::numbers::pi * (done - kRising) / (1 - kRising))) / 2;
}

}  // namespace hcnn

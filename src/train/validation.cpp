#include "hcnn/train/validation.hpp"

#include <cmath>
#include <numbers>

#include "hcnn/train/balance.hpp"

namespace hcnn {
namespace {

// By golden sections, of a function that has one minimum between the ends.
template <class Function>
double lowest_point(double low, double high, const Function& value_at) {
  constexpr double kShare = std::numbers::phi - 1;
  double point = std::lerp(low, high, kShare);
  double value = value_at(point);
  while (std::abs(high - low) > 1e-3) {
    const double other = low + high - point;
    const double other_value = value_at(other);
    // The point stays nearer to `high`, so the ends may change places.
    if (other_value < value) {
      high = std::exchange(point, other);
      value = other_value;
    } else {
      low = std::exchange(high, other);
    }
  }
  return point;
}

}  // namespace

Validation judge(const Probabilities& probabilities, std::span<const std::int32_t> labels,
                 bool balanced) {
  const auto weights = balanced ? balancing_weights(labels, probabilities.classes)
                                : std::vector<float>(probabilities.classes, 1);
  const double loss = mean_cross_entropy(probabilities, labels, weights);
  if (!std::isfinite(loss)) return {loss, 0};
  double right = 0;
  double all = 0;
  for (std::int64_t i = 0; i < probabilities.rows(); ++i) {
    all += weights[labels[i]];
    right += predicted_class(probabilities.row(i)) == labels[i] ? weights[labels[i]] : 0;
  }
  return {loss, right / all};
}

Validation validate(const nn::Network& network, const TrainingData& data,
                    std::span<const std::int32_t> records, const TrainSettings& settings,
                    Communicator& group) {
  const RecordLogits logits = record_logits(network, data, records, group);
  const std::vector<std::int32_t> labels = data.labels_of(records);
  const auto at_temperature = [&](double temperature) {
    Validation found = judge(logits.probabilities(temperature), labels, settings.balanced);
    found.temperature = temperature;
    return found;
  };
  if (!settings.calibrated) return at_temperature(1);
  // A prior on the logarithm, of deviation 1/2, holds it where few records are wrong or none.
  const double logarithm = lowest_point(-3, 3, [&](double x) {
    return at_temperature(std::exp(x)).loss + 2 * x * x / static_cast<double>(labels.size());
  });
  return at_temperature(std::exp(logarithm));
}

}  // namespace hcnn

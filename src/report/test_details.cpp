#include <algorithm>

#include "hcnn/base/parallel.hpp"
#include "hcnn/metrics/ranking.hpp"
#include "hcnn/report/results.hpp"

namespace hcnn {
namespace {

constexpr int kMostClassesInMatrix = 30;
constexpr int kMostCurves = 8;
constexpr int kCurveSteps = 100;

Json confusion_of(const Probabilities& probabilities, std::span<const std::int32_t> labels) {
  if (probabilities.classes > kMostClassesInMatrix) return {};
  std::vector counts(probabilities.classes, std::vector<std::int64_t>(probabilities.classes));
  for (std::int64_t i = 0; i < std::ssize(labels); ++i)
    ++counts[labels[i]][predicted_class(probabilities.row(i))];
  return counts;
}

// Both curves at even steps from 0 to 1, as the mean over the given classes. Null if none can be
// ranked.
Json curves_of(const Probabilities& probabilities, std::span<const std::int32_t> labels,
               Range classes) {
  std::vector<double> roc(kCurveSteps + 1), precision(kCurveSteps + 1);
  int ranked = 0;
  for (auto label = static_cast<int>(classes.begin); label < classes.end; ++label) {
    const auto count = std::ranges::count(labels, label);
    if (count == 0 || count == std::ssize(labels)) continue;
    const Ranking ranking(probabilities, labels, label);
    ++ranked;
    for (int step = 0; step <= kCurveSteps; ++step) {
      const double x = static_cast<double>(step) / kCurveSteps;
      roc[step] += (ranking.recall_at(x) - roc[step]) / ranked;
      precision[step] += (ranking.precision_at(x) - precision[step]) / ranked;
    }
  }
  if (ranked == 0) return {};
  return {{"roc", roc}, {"precision", precision}};
}

// For each twentieth of the predicted class's probability: the records, the sum of those
// probabilities, and the records that were right.
Json calibration_of(const Probabilities& probabilities, std::span<const std::int32_t> labels,
                    std::span<const float> weights) {
  constexpr int kBins = 20;
  std::vector<std::array<double, 3>> bins(kBins);
  for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
    const int predicted = predicted_class(probabilities.row(i));
    const double probability = probabilities.row(i)[predicted];
    const double weight = weights.empty() ? 1 : weights[labels[i]];
    auto& [records, stated, right] =
        bins[std::min(static_cast<int>(probability * kBins), kBins - 1)];
    records += weight;
    stated += weight * probability;
    right += predicted == labels[i] ? weight : 0;
  }
  return bins;
}

}  // namespace

Json test_details(const std::vector<std::string>& classes, const Probabilities& probabilities,
                  std::span<const std::int32_t> labels, std::span<const float> weights) {
  Json curves;
  if (probabilities.classes > kMostCurves) {
    curves["mean of classes"] = curves_of(probabilities, labels, {0, probabilities.classes});
  } else {
    for (int label = 0; label < probabilities.classes; ++label)
      curves[classes[label]] = curves_of(probabilities, labels, {label, label + 1});
  }
  const Json confusion = confusion_of(probabilities, labels);
  return {{"classes", confusion.is_null() ? Json() : Json(classes)},
          {"confusion", confusion},
          {"curves", curves},
          {"calibration", calibration_of(probabilities, labels, weights)}};
}

}  // namespace hcnn

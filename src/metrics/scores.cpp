#include "hcnn/metrics/scores.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "hcnn/metrics/ranking.hpp"

namespace hcnn {
namespace {

struct ClassCounts {
  double actual = 0;
  double predicted = 0;
  double right = 0;
};

double ratio_or_zero(double part, double whole) { return whole > 0 ? part / whole : 0; }

double mean_of(const std::vector<double>& values) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void score_decisions(const std::vector<ClassCounts>& counts, Scores& scores) {
  const auto n = static_cast<double>(scores.n);
  std::vector<double> precisions, recalls, f1s;
  double right = 0;
  double chance = 0;
  double actual_spread = n * n;
  double predicted_spread = n * n;
  for (const ClassCounts& count : counts) {
    if (count.actual + count.predicted == 0) continue;
    precisions.push_back(ratio_or_zero(count.right, count.predicted));
    recalls.push_back(ratio_or_zero(count.right, count.actual));
    f1s.push_back(2 * count.right / (count.actual + count.predicted));
    right += count.right;
    chance += count.actual * count.predicted;
    actual_spread -= count.actual * count.actual;
    predicted_spread -= count.predicted * count.predicted;
  }
  scores.accuracy = right / n;
  scores.precision = mean_of(precisions);
  scores.recall = mean_of(recalls);
  scores.f1 = mean_of(f1s);
  scores.mcc = ratio_or_zero(right * n - chance, std::sqrt(actual_spread * predicted_spread));
}

}  // namespace

void Probabilities::add(const Probabilities& other, double share) {
  classes = other.classes;
  values.resize(other.values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::min(static_cast<float>(values[i] + share * other.values[i]), 1.0F);
}

int predicted_class(std::span<const float> probabilities) {
  return static_cast<int>(std::ranges::max_element(probabilities) - probabilities.begin());
}

Scores score(const Probabilities& probabilities, std::span<const std::int32_t> labels) {
  if (!std::ranges::all_of(probabilities.values, [](float p) { return std::isfinite(p); })) {
    throw std::domain_error("a probability to be scored is not finite");
  }
  Scores scores{.n = std::ssize(labels)};
  std::vector<ClassCounts> counts(probabilities.classes);
  for (std::int64_t i = 0; i < scores.n; ++i) {
    const int predicted = predicted_class(probabilities.row(i));
    ++counts[labels[i]].actual;
    ++counts[predicted].predicted;
    if (predicted == labels[i]) ++counts[predicted].right;
  }
  score_decisions(counts, scores);

  std::vector<double> aucs, aps;
  for (int label = 0; label < probabilities.classes; ++label) {
    if (counts[label].actual == 0 || counts[label].actual == static_cast<double>(scores.n))
      continue;
    const Ranking ranking(probabilities, labels, label);
    aucs.push_back(ranking.auc());
    aps.push_back(ranking.average_precision());
  }
  scores.auc = mean_of(aucs);
  scores.ap = mean_of(aps);
  return scores;
}

double mean_cross_entropy(const Probabilities& probabilities, std::span<const std::int32_t> labels,
                          std::span<const float> weights) {
  std::vector<double> losses(labels.size());
  for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
    // A probability that has underflowed must not make the loss infinite. NaN stays NaN.
    losses[i] =
        -std::log(std::max(probabilities.row(i)[labels[i]], std::numeric_limits<float>::min()));
    if (!weights.empty()) losses[i] *= weights[labels[i]];
  }
  return mean_of(losses);
}

}  // namespace hcnn

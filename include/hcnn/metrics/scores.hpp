// Scores of predicted probabilities against labels, over a whole set of records at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace hcnn {

// One row of class probabilities for each record.
struct Probabilities {
  int classes = 0;
  std::vector<float> values;

  [[nodiscard]] std::int64_t rows() const { return std::ssize(values) / classes; }
  [[nodiscard]] std::span<const float> row(std::int64_t i) const {
    return std::span(values).subspan(i * classes, classes);
  }

  // Adds `share` of those of the same records. An empty table counts as zeros.
  void add(const Probabilities& other, double share);
};

// The most probable class; the first of equals.
int predicted_class(std::span<const float> probabilities);

// Precision, recall and F1 are macro averages over the classes that occur or are predicted. AUC
// and AP are macro averages, one class against the rest, and are NaN if only one class occurs.
struct Scores {
  std::int64_t n = 0;
  double accuracy = 0;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double mcc = 0;
  double auc = 0;
  double ap = 0;
};

inline constexpr std::array<std::pair<const char*, double Scores::*>, 7> kMetrics{{
    {"accuracy", &Scores::accuracy},
    {"precision", &Scores::precision},
    {"recall", &Scores::recall},
    {"f1", &Scores::f1},
    {"mcc", &Scores::mcc},
    {"auc", &Scores::auc},
    {"ap", &Scores::ap},
}};

Scores score(const Probabilities& probabilities, std::span<const std::int32_t> labels);

// `weights`, if given, are by class.
double mean_cross_entropy(const Probabilities& probabilities, std::span<const std::int32_t> labels,
                          std::span<const float> weights = {});

}  // namespace hcnn

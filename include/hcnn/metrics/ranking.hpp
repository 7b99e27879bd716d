// How well one class's probability ranks its records above the rest.
#pragma once

#include <vector>

#include "hcnn/metrics/scores.hpp"

namespace hcnn {

// The class must occur, and so must another.
class Ranking {
 public:
  Ranking(const Probabilities& probabilities, std::span<const std::int32_t> labels, int positive);

  [[nodiscard]] double auc() const;
  [[nodiscard]] double average_precision() const;

  // The ROC curve, and the precision at the first threshold that reaches a recall.
  [[nodiscard]] double recall_at(double false_positive_rate) const;
  [[nodiscard]] double precision_at(double recall) const;

 private:
  // The records at or above a threshold. Equal probabilities make one threshold.
  struct Cut {
    double hits = 0;
    double misses = 0;
  };

  std::vector<Cut> cuts_{Cut{}};
};

}  // namespace hcnn

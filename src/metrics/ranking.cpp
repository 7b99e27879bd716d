#include "hcnn/metrics/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace hcnn {

Ranking::Ranking(const Probabilities& probabilities, std::span<const std::int32_t> labels,
                 int positive) {
  std::vector<std::pair<float, bool>> ranked(labels.size());
  for (std::int64_t i = 0; i < std::ssize(labels); ++i)
    ranked[i] = {probabilities.row(i)[positive], labels[i] == positive};
  std::ranges::sort(ranked, std::greater());
  Cut cut;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    ++(ranked[i].second ? cut.hits : cut.misses);
    if (i + 1 == ranked.size() || ranked[i + 1].first != ranked[i].first) cuts_.push_back(cut);
  }
}

double Ranking::auc() const {
  double area = 0;
  for (std::size_t i = 1; i < cuts_.size(); ++i) {
    area += (cuts_[i].misses - cuts_[i - 1].misses) * (cuts_[i].hits + cuts_[i - 1].hits) / 2;
  }
  return area / (cuts_.back().hits * cuts_.back().misses);
}

double Ranking::average_precision() const {
  double sum = 0;
  for (std::size_t i = 1; i < cuts_.size(); ++i) {
    sum += (cuts_[i].hits - cuts_[i - 1].hits) * cuts_[i].hits / (cuts_[i].hits + cuts_[i].misses);
  }
  return sum / cuts_.back().hits;
}

double Ranking::recall_at(double false_positive_rate) const {
  const double misses = false_positive_rate * cuts_.back().misses;
  const auto after = std::ranges::upper_bound(cuts_, misses, {}, &Cut::misses);
  if (after == cuts_.end()) return 1;
  const Cut& before = after[-1];
  return std::lerp(before.hits, after->hits,
                   (misses - before.misses) / (after->misses - before.misses)) /
         cuts_.back().hits;
}

double Ranking::precision_at(double recall) const {
  const Cut& cut = *std::ranges::lower_bound(cuts_.begin() + 1, cuts_.end(),
                                             recall * cuts_.back().hits, {}, &Cut::hits);
  return cut.hits / (cut.hits + cut.misses);
}

}  // namespace hcnn

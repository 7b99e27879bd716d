#include "hcnn/train/stopping.hpp"

#include <algorithm>

namespace hcnn {

Verdict EarlyStopping::judge(double loss, double accuracy) {
  const bool rose = accuracy > best_accuracy_;
  const bool best = rose || (accuracy == best_accuracy_ && loss < loss_at_best_);
  if (best) {
    best_accuracy_ = accuracy;
    loss_at_best_ = loss;
  }
  epochs_without_rise_ = rose ? 0 : epochs_without_rise_ + 1;
  const bool lowest = loss < lowest_loss_;
  lowest_loss_ = std::min(lowest_loss_, loss);
  const bool overfitting = loss > lowest_loss_ * (1 + gl_threshold_ / 100);
  return {.best = by_loss_ ? lowest : best,
          .stop = overfitting && epochs_without_rise_ >= patience_};
}

}  // namespace hcnn

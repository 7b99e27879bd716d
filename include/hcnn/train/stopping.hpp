// Early stopping by Prechelt's generalisation loss (GL) and by lack of improvement.
#pragma once

#include <cmath>

namespace hcnn {

struct Verdict {
  bool best = false;  // this epoch's weights are the ones to keep
  bool stop = false;
};

class EarlyStopping {
 public:
  EarlyStopping(double gl_threshold, int patience, bool by_loss = false)
      : gl_threshold_(gl_threshold), patience_(patience), by_loss_(by_loss) {}

  // Takes an epoch's validation figures. The best epoch has the highest accuracy, and among equals
  // the lowest loss; or if `by_loss`, just the lowest loss. Training stops when the loss is over
  // `gl_threshold` per cent above its lowest and the accuracy has not risen for `patience` epochs.
  Verdict judge(double loss, double accuracy);

 private:
  double gl_threshold_;
  int patience_;
  bool by_loss_;
  double lowest_loss_ = HUGE_VAL;
  double best_accuracy_ = -1;
  double loss_at_best_ = HUGE_VAL;
  int epochs_without_rise_ = 0;
};

}  // namespace hcnn

// How a network is trained. The defaults are the paper's.
#pragma once

#include <cstdint>

namespace hcnn {

struct TrainSettings {
  int epochs = 10;
  int batch_size = 300;  // over the whole group
  double learning_rate = 0.003;
  double weight_decay = 7.5e-4;  // times a convolution's weight, added to its gradient
  double gl_threshold = 2;
  int patience = 2;
  bool balanced = false;  // whether classes weigh the same, in the loss and in validation
};

// What the random choices of one training run depend on.
struct JobSeed {
  std::uint64_t seed = 0;
  std::uint64_t fold = 0;
};

}  // namespace hcnn

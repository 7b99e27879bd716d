// How a network is trained. The defaults are the paper's.
#pragma once

#include <array>
#include <cstdint>

namespace hcnn {

// adam: a constant rate, decay added to the gradient, and the most accurate epoch is kept.
// adamw: the rate rises and falls once, decay is apart from the gradient, batch norm's statistics
// move slowly, and the epoch of the lowest loss is kept.
enum class Optimiser : std::uint8_t { adam, adamw };
constexpr auto names_of(Optimiser /*tag*/) { return std::array{"adam", "adamw"}; }

struct TrainSettings {
  int epochs = 10;
  int batch_size = 300;  // over the whole group
  double learning_rate = 0.003;
  double weight_decay = 7.5e-4;
  double gl_threshold = 2;
  int patience = 2;
  bool balanced = false;  // whether classes weigh the same, in the loss and in validation
  Optimiser optimiser = Optimiser::adam;
  int shift = 0;  // the most bases by which a window is moved in training
  bool calibrated = false;

  // The rate of step `step`, from 0, of a run that has `steps`.
  [[nodiscard]] double rate_at(std::int64_t step, std::int64_t steps) const;
};

// What the random choices of one training run depend on.
struct JobSeed {
  std::uint64_t seed = 0;
  std::uint64_t job = 0;  // the fold, and in the upper half an ensemble's member
};

}  // namespace hcnn

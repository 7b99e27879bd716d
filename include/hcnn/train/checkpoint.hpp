// Saving a training run part of the way, so that it can go on as if it had never stopped.
#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/report/progress.hpp"
#include "hcnn/train/history.hpp"

namespace hcnn {

// How far a run is. Early stopping's state follows from the history, and the order of the data from
// the seed.
struct Position {
  std::vector<Epoch> epochs;  // that are finished
  std::int64_t steps = 0;     // taken in the next one,
  double loss_sum = 0;        // the sum of their losses,
  double seconds = 0;         // and their time
};

// Float32, by name. Loading writes into them.
using TrainingState = std::map<std::string, at::Tensor>;

// The two newest checkpoints of one run. Only its group's rank 0 touches the files.
struct Checkpoints {
  std::filesystem::path folder;
  std::string identity;                  // of the data and settings
  double seconds_between = 0;            // beside those after each epoch
  std::function<void()> require_folder;  // throws if the folder is no longer this run's

  void save(const Position& position, const TrainingState& state) const;

  // From the newest that is whole. A damaged one is reported and removed. Collective.
  std::optional<Position> load(const TrainingState& state, Communicator& group) const;

  void remove() const;
};

}  // namespace hcnn

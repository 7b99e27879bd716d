// The one training loop, for every network and any number of ranks.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "hcnn/dataset/folds.hpp"
#include "hcnn/report/progress.hpp"
#include "hcnn/train/checkpoint.hpp"
#include "hcnn/train/data.hpp"
#include "hcnn/train/history.hpp"

namespace hcnn {

// Thrown on every rank of the group.
class Diverged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct TrainingJob {
  std::string name;  // for messages
  const Fold& fold;
  TrainSettings settings;
  JobSeed seed;
  std::optional<Checkpoints> checkpoints;
  std::function<bool()> asked_to_stop;  // called after each step
};

struct Fitted {
  std::unique_ptr<nn::Network> network;
  History history;
};

// Trains a network, from the job's checkpoint if it has one, and returns it with the weights of its
// best epoch. If any rank is asked to stop, it saves and all throw Stopped. Collective.
Fitted train(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
             const TrainingJob& job, Communicator& group, Progress& progress);

}  // namespace hcnn

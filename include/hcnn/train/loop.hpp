// The one training loop, for every network and any number of ranks.
#pragma once

#include <span>
#include <stdexcept>
#include <string>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/dataset/folds.hpp"
#include "hcnn/metrics/scores.hpp"
#include "hcnn/nn/network.hpp"
#include "hcnn/report/progress.hpp"
#include "hcnn/train/history.hpp"
#include "hcnn/train/plan.hpp"

namespace hcnn {

// A dataset as a network reads it.
struct TrainingData {
  const Dataset& dataset;
  const Windows& windows;
  at::Tensor images;  // int16 [windows, height, width], on the network's device

  [[nodiscard]] std::vector<Sample> samples_of(std::span<const std::int32_t> records) const;
  [[nodiscard]] std::vector<std::int32_t> labels_of(std::span<const std::int32_t> records) const;
};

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
};

struct Fitted {
  std::unique_ptr<nn::Network> network;
  History history;
};

// Trains a new network, and returns it with the weights of its best epoch. Collective.
Fitted train(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
             const TrainingJob& job, Communicator& group, Progress& progress);

struct Validation {
  double loss = 0;  // may be NaN, and the accuracy is then 0
  double accuracy = 0;
};

// Collective.
Validation validate(const nn::Network& network, const TrainingData& data,
                    std::span<const std::int32_t> records, Communicator& group);

// The probabilities of `records`, whose windows the ranks share out. Collective.
Probabilities predict_records(const nn::Network& network, const TrainingData& data,
                              std::span<const std::int32_t> records, Communicator& group);

}  // namespace hcnn

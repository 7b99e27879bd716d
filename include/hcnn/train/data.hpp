// A dataset as a network reads it, and a network's answers for its records.
#pragma once

#include <span>
#include <vector>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/dataset/dataset.hpp"
#include "hcnn/metrics/scores.hpp"
#include "hcnn/nn/network.hpp"
#include "hcnn/train/plan.hpp"

namespace hcnn {

struct TrainingData {
  const Dataset& dataset;
  const Windows& windows;
  nn::Images images;  // on the network's device

  [[nodiscard]] std::vector<Sample> samples_of(std::span<const std::int32_t> records) const;
  [[nodiscard]] std::vector<std::int32_t> labels_of(std::span<const std::int32_t> records) const;
};

// The samples' windows, as int64.
at::Tensor windows_of(std::span<const Sample> samples, at::Device device);

// For the loss, by class. Empty unless `balanced`.
std::vector<float> loss_weights(std::span<const Sample> samples, std::size_t classes,
                                bool balanced);

struct RecordLogits {
  at::Tensor of_windows;                   // on the host
  std::vector<std::int64_t> first_window;  // of each record, then the number of windows

  [[nodiscard]] Probabilities probabilities(double temperature = 1) const;
};

// Of `records`, whose windows the ranks share out. Collective.
RecordLogits record_logits(const nn::Network& network, const TrainingData& data,
                           std::span<const std::int32_t> records, Communicator& group);

inline Probabilities predict_records(const nn::Network& network, const TrainingData& data,
                                     std::span<const std::int32_t> records, Communicator& group) {
  return record_logits(network, data, records, group).probabilities();
}

}  // namespace hcnn

// Scoring a network on validation records, and calibrating it there.
#pragma once

#include "hcnn/train/data.hpp"

namespace hcnn {

struct Validation {
  double loss = 0;  // may be NaN, and the accuracy is then 0
  double accuracy = 0;
  double temperature = 1;  // that the network's logits were divided by
};

// If `balanced`, both figures are weighted as balancing_weights() says.
Validation judge(const Probabilities& probabilities, std::span<const std::int32_t> labels,
                 bool balanced);

// If the settings are `calibrated`, at the temperature that gives the lowest loss. Collective.
Validation validate(const nn::Network& network, const TrainingData& data,
                    std::span<const std::int32_t> records, const TrainSettings& settings,
                    Communicator& group);

}  // namespace hcnn

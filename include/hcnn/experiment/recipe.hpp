// The rules by which a recipe chooses what the user has not.
#pragma once

#include <cstdint>

#include "hcnn/experiment/settings.hpp"

namespace hcnn {

// What the rules know of a dataset.
struct DataSize {
  std::int64_t windows = 0;
  int length = 0;
};

// Every field is then set, but for `shift` and `strand` where each fold's records decide them.
TrainChoice completed(TrainChoice choice, Recipe recipe, nn::Model model, DataSize size);

// The k of a model for which hcnn-dist was given no --k.
int chosen_k(Recipe recipe, nn::Model model, DataSize size, int datasets_k);

struct FoldSetup {
  nn::Spec spec;
  TrainSettings training;
};

// From a completed choice. What it leaves open is found from the fold's training records.
FoldSetup set_up_fold(nn::Spec spec, const TrainChoice& choice, const Dataset& dataset,
                      std::span<const std::int32_t> training_records);

}  // namespace hcnn

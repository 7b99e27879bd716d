// The record of a training run, an epoch at a time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hcnn/report/json.hpp"

namespace hcnn {

struct Epoch {
  int number = 0;  // from 1
  double train_loss = 0;
  double validation_loss = 0;
  double validation_accuracy = 0;
  double seconds = 0;  // by the wall clock, validation included
};

void to_json(Json& json, const Epoch& epoch);
void from_json(const Json& json, Epoch& epoch);

struct History {
  std::vector<Epoch> epochs;
  int best_epoch = 0;
  std::int64_t windows_in_epoch = 0;

  [[nodiscard]] double seconds() const;
  [[nodiscard]] double windows_per_second() const;
};

std::string history_tsv(const History& history);

}  // namespace hcnn

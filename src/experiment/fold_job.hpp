// One fold of one study: train, test once, and write its folder.
#pragma once

#include "experiment/study.hpp"
#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/runtime.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

struct FoldJob {
  const Study* study;
  int fold;
};

// Returns the fold's result on the group's rank 0. Collective.
Json run_fold(const FoldJob& job, const RunSettings& settings, const nn::Device& device,
              Communicator& ranks, Progress& progress);

}  // namespace hcnn

// One fold of one study: own its folder, train, test once, and write the results.
#pragma once

#include <optional>
#include <span>

#include "experiment/study.hpp"
#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/runtime.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

struct FoldJob {
  const Study* study;
  int fold;
  // A search's trial and an ensemble's member are not tested, and have folders of their own.
  std::optional<int> trial;
  std::optional<int> member;
  // An ensemble's fold tests its members, which are finished. These are the results of those that
  // this run trained: a network file system may not yet show them.
  std::span<const Json> fresh_members;

  [[nodiscard]] const Learner& learner() const { return study->learner(member.value_or(0)); }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::filesystem::path folder() const;
};

// Returns the result on the group's rank 0. Throws Stopped on every rank if the job is left for
// later. Collective.
Json run_fold(const FoldJob& job, const nn::Device& device, Communicator& ranks,
              Progress& progress);

// Tests a finished trial, unless that is done, and makes it its fold's model. Returns that result.
Json test_trial(const FoldJob& job, const Json& trial_result, const nn::Device& device);

}  // namespace hcnn

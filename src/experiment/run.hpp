// What training and searching share: the ranks, the data on them, and jobs that may be left undone.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "experiment/fold_job.hpp"
#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/runtime.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

// All of its functions are collective.
class Run {
 public:
  // Keeps references to both.
  Run(const RunSettings& settings, Communicator& world);

  // Rank 0 reads the inputs, and calls `prepare`, which checks all that it can and only then
  // touches the run folder. Then every rank gets the sources.
  void load(const std::function<void()>& prepare);

  // Runs those of the jobs that are not finished. Returns their results: a network file system may
  // not yet show what other nodes wrote. Throws GroupError with kStoppedStatus if it was asked to
  // stop, or if another job is at work on some.
  std::vector<Json> run_missing(const std::vector<FoldJob>& jobs, std::string_view noun);

  // Prints the tables that rank 0 gets from `write_reports`.
  void finish(std::ostream& out, const std::function<std::string()>& write_reports);

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  [[nodiscard]] const nn::Device& device() const { return runtime_.device; }
  Progress& progress() { return progress_; }

 private:
  Stopwatch stopwatch_;
  const RunSettings* settings_;
  Communicator* world_;
  Progress progress_;
  nn::Runtime runtime_;
  std::vector<Source> sources_;
};

}  // namespace hcnn

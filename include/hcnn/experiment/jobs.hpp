// Running independent jobs over groups of ranks.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/experiment/schedule.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

// Runs a job on every rank of its group. What the group's rank 0 returns is the job's result.
using RunJob = std::function<std::string(std::int64_t job, std::unique_ptr<Communicator> group)>;

// Returns every job's result, on every rank. A rank goes on to its next job without waiting for
// other groups. Collective.
std::vector<std::string> run_jobs(const std::vector<double>& costs, const RankLayout& layout,
                                  Communicator& world, Progress& progress, const RunJob& run);

}  // namespace hcnn

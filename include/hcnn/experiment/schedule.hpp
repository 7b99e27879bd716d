// Which ranks run which job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hcnn/base/parallel.hpp"

namespace hcnn {

struct RankLayout {
  int ranks = 1;
  std::optional<int> ranks_per_job;
  std::vector<std::string> gpu_of_rank;  // empty on the CPU
};

// Jobs that run side by side: jobs[i] on the ranks groups[i]. Other ranks idle.
struct Wave {
  std::vector<std::int64_t> jobs;
  std::vector<Range> groups;
};

// One rank a job while there are enough jobs; the last few share all ranks, but no group has a GPU
// twice. With `ranks_per_job` every group has that size, or InputError is thrown.
//
// Costly jobs go first, each to the group that has had least to do.
std::vector<Wave> schedule(const std::vector<double>& costs, const RankLayout& layout);

}  // namespace hcnn

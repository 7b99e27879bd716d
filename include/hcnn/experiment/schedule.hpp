// Which ranks run which job.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hcnn/base/parallel.hpp"

namespace hcnn {

// Jobs that run side by side. Job `first_job + i` runs on the ranks groups[i]; other ranks idle.
struct Wave {
  std::int64_t first_job = 0;
  std::vector<Range> groups;
};

// One rank a job while there are enough jobs; the last few share all ranks. With `ranks_per_job`,
// every group has that size, and InputError is thrown unless it divides `ranks`.
std::vector<Wave> schedule(std::int64_t jobs, int ranks, std::optional<int> ranks_per_job);

}  // namespace hcnn

#include "hcnn/experiment/schedule.hpp"

#include <algorithm>

#include "hcnn/base/error.hpp"

namespace hcnn {

std::vector<Wave> schedule(std::int64_t jobs, int ranks, std::optional<int> ranks_per_job) {
  if (ranks_per_job && ranks % *ranks_per_job != 0) {
    refuse(
        "--ranks-per-fold {} does not divide the {} ranks; start a multiple of it with mpirun -np",
        *ranks_per_job, ranks);
  }
  const std::int64_t most_groups = ranks / ranks_per_job.value_or(1);
  std::vector<Wave> waves;
  for (std::int64_t first = 0; first < jobs; first += most_groups) {
    const std::int64_t groups = std::min(most_groups, jobs - first);
    Wave& wave = waves.emplace_back(Wave{.first_job = first});
    for (std::int64_t group = 0; group < groups; ++group) {
      wave.groups.push_back(share_of(ranks, group, ranks_per_job ? most_groups : groups));
    }
  }
  return waves;
}

}  // namespace hcnn

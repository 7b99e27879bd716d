// What SLURM knows of a job.
#pragma once

#include <cstdint>
#include <string>

#include "hcnn/report/json.hpp"

namespace hcnn {

struct SlurmJob {
  std::string cluster;
  std::int64_t user = 0;
  std::int64_t id = 0;  // 0 outside SLURM
  std::int64_t restarts = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SlurmJob, cluster, user, id, restarts)

SlurmJob this_slurm_job();

// False too where that cannot be known: for another user's or cluster's job, or from outside SLURM.
bool has_ended(const SlurmJob& job);

}  // namespace hcnn

#include "experiment/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <format>

#include "hcnn/base/process.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

std::int64_t number_of(const char* variable) {
  return static_cast<std::int64_t>(as_number(environment(variable)).value_or(0));
}

// The states in which a job has no processes, and squeue's answer for one that it has forgotten.
bool means_ended(std::string_view line, std::int64_t id) {
  constexpr std::array kStates{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE",  "FAILED",
                               "NODE_FAIL", "OUT_OF_MEMORY", "PENDING",   "PREEMPTED", "TIMEOUT"};
  return line.find("Invalid job id") != std::string_view::npos ||
         std::ranges::any_of(
             kStates, [&](const char* state) { return line == std::format("{} {}\n", id, state); });
}

}  // namespace

SlurmJob this_slurm_job() {
  return {environment("SLURM_CLUSTER_NAME"), getuid(), number_of("SLURM_JOB_ID"),
          number_of("SLURM_RESTART_COUNT")};
}

bool has_ended(const SlurmJob& job) {
  const SlurmJob mine = this_slurm_job();
  if (job.id == 0 || mine.id == 0 || job.cluster != mine.cluster || job.user != mine.user)
    return false;
  if (job.id == mine.id) return job.restarts < mine.restarts;
  // An array's id lists all of its tasks, so each line names its own.
  const std::string command =
      std::format("squeue --noheader --states=all --jobs={} --format='%A %T' 2>&1", job.id);
  // NOLINTNEXTLINE(bugprone-command-processor): only an integer is put into the command
  std::FILE* const answer = popen(command.c_str(), "r");
  if (answer == nullptr) return false;
  bool ended = false;
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), answer) != nullptr;)
    ended = ended || means_ended(line.data(), job.id);
  pclose(answer);
  return ended;
}

}  // namespace hcnn

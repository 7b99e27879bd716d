// MPI behind the communicator interface.
#pragma once

#include <atomic>
#include <memory>

#include "hcnn/comm/communicator.hpp"

namespace hcnn {

class Watchdog;

// A line with its name and version.
std::string mpi_library();

// MPI's lifetime in a process. Started without a launcher, the world is rank 0 of 1.
class MpiSession {
 public:
  // A rank that shows no life for `timeout_seconds` ends the job. A request to stop that reaches
  // one rank is passed on to all.
  explicit MpiSession(double timeout_seconds = kDefaultTimeoutSeconds);
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession();

  Communicator& world() { return *world_; }

  // Throws InputError if this is one of several tasks that srun started with no MPI to join them.
  void require_one_job() const;

  // Ends every rank of the job.
  [[noreturn]] static void abort(int exit_status);

 private:
  double timeout_seconds_;
  std::atomic<bool> in_collective_ = false;
  std::unique_ptr<Communicator> world_;
  std::unique_ptr<Watchdog> watchdog_;
};

}  // namespace hcnn

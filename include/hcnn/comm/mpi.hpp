// MPI behind the communicator interface.
#pragma once

#include <memory>

#include "hcnn/comm/communicator.hpp"

namespace hcnn {

// MPI's lifetime in a process. Started without a launcher, the world is rank 0 of 1.
class MpiSession {
 public:
  MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession();

  Communicator& world() { return *world_; }

  // Ends every rank of the job.
  [[noreturn]] static void abort(int exit_status);

 private:
  std::unique_ptr<Communicator> world_;
};

}  // namespace hcnn

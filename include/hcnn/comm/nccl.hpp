// NCCL behind the communicator interface. It exists only in CUDA builds.
#pragma once

#include <memory>

#include "hcnn/comm/communicator.hpp"

namespace hcnn {

// The ranks of `host`, each on its current GPU, with sums enqueued on the CUDA stream `stream`.
// Texts still go through `host`. Any wait of over `deadline_seconds` throws. Collective.
//
// A CUDA graph that holds its sums must be destroyed before it.
std::unique_ptr<Communicator> nccl_communicator(std::unique_ptr<Communicator> host, void* stream,
                                                double deadline_seconds);

}  // namespace hcnn

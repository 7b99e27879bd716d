// The communicator with which a group of ranks trains.
#pragma once

#include <memory>

#include "hcnn/nn/runtime.hpp"

namespace hcnn {

// The ranks of `host`, able to sum tensors that lie on `device`. Collective.
std::unique_ptr<Communicator> group_on(const nn::Device& device, std::unique_ptr<Communicator> host,
                                       double timeout_seconds);

}  // namespace hcnn

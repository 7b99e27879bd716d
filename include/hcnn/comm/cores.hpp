// Sharing a node's cores among its ranks.
#pragma once

#include "hcnn/comm/communicator.hpp"

namespace hcnn {

// The cores that this rank may run on, divided by the ranks that may run on them too. Collective.
int share_of_cores(Communicator& world);

}  // namespace hcnn

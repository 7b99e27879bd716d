// The ranks that mpirun started for the tests.
#pragma once

#include "hcnn/comm/communicator.hpp"

namespace hcnn::test {

Communicator& world();

}  // namespace hcnn::test

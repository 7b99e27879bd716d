// The ranks that mpirun started for the tests, and the GPUs that they took.
#pragma once

#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/runtime.hpp"

namespace hcnn::test {

Communicator& world();
const nn::Runtime& runtime();

}  // namespace hcnn::test

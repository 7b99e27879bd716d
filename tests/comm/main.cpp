#include <gtest/gtest.h>

#include "comm/world.hpp"
#include "hcnn/comm/mpi.hpp"
#include "hcnn/nn/runtime.hpp"

hcnn::Communicator& hcnn::test::world() {
  static MpiSession session;
  return session.world();
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  hcnn::test::world();
  hcnn::nn::start_runtime(1);
  return RUN_ALL_TESTS();
}

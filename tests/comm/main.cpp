#include <gtest/gtest.h>

#include "comm/world.hpp"
#include "hcnn/comm/mpi.hpp"

namespace hcnn::test {
namespace {

Communicator* the_world = nullptr;
const nn::Runtime* the_runtime = nullptr;

}  // namespace

Communicator& world() { return *the_world; }
const nn::Runtime& runtime() { return *the_runtime; }

}  // namespace hcnn::test

int main(int argc, char** argv) {
  using namespace hcnn;
  testing::InitGoogleTest(&argc, argv);
  MpiSession session;
  test::the_world = &session.world();
  const nn::Runtime runtime = nn::start_runtime(
      {.threads = 1, .precision = nn::Precision::fp32, .deterministic = true}, session.world());
  test::the_runtime = &runtime;
  return RUN_ALL_TESTS();
}

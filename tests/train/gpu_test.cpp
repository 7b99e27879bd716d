// Training on a GPU, against the CPU and against itself.
#include "support/gpu.hpp"

#include <ATen/ops/full.h>

#include "hcnn/comm/nccl.hpp"
#include "support/steps.hpp"

namespace hcnn::test {
namespace {

TEST_P(OnGpu, StepsMatchTheCpus) {
  for (const nn::Model model : kNetworks) {
    SCOPED_TRACE(static_cast<int>(model));
    expect_same_steps(train_steps({}, *solo_communicator(), model),
                      train_steps(device(), *solo_communicator(), model), 10);
  }
}

TEST_P(OnGpu, ACapturedStepGivesTheBitsOfAnUncapturedOne) {
  nn::Device uncaptured = device();
  uncaptured.capture = nn::Capture::none;
  EXPECT_TRUE(train_steps(device(), *solo_communicator())
                  .change.equal(train_steps(uncaptured, *solo_communicator()).change));
}

// One rank is enough to run every NCCL call that the communicator makes.
TEST_P(OnGpu, NcclSumsInAndOutOfAGraph) {
  if constexpr (kernels::kHasCuda) {
    const auto group = nccl_communicator(solo_communicator(), nn::gpu_stream(), 60);
    const at::Tensor values = at::full({1000}, 1, at::dtype(at::kFloat).device(device().where));
    const auto work = [&] {
      group->sum(std::span(values.mul_(2).data_ptr<float>(), values.numel()));
    };
    work();
    group->wait();
    const auto graph = nn::capture_graph(work);
    graph();
    graph();
    group->wait();
    EXPECT_EQ(values.sum().item<float>(), 8000);
  }
}

INSTANTIATE_TEST_SUITE_P(On, OnGpu, testing::Values(c10::kCUDA), device_name);

}  // namespace
}  // namespace hcnn::test

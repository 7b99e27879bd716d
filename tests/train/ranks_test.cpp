// Every rank trains alone and then with the others, and the two must agree.
#include <ATen/ops/full.h>

#include <set>

#include "comm/world.hpp"
#include "hcnn/train/group.hpp"
#include "support/steps.hpp"

namespace hcnn::test {
namespace {

TEST(Ranks, MatchOneRankToRounding) {
  for (const nn::Model model : kNetworks) {
    SCOPED_TRACE(static_cast<int>(model));
    expect_same_steps(train_steps({}, *solo_communicator(), model),
                      train_steps({}, world(), model));
  }
}

TEST(Ranks, GiveTheSameBitsAgainAndOnEveryRank) {
  const at::Tensor change = train_steps({}, world()).change;
  EXPECT_TRUE(train_steps({}, world()).change.equal(change));
  const std::string bits(static_cast<const char*>(change.const_data_ptr()), change.nbytes());
  EXPECT_TRUE(world().broadcast(bits) == bits);
}

class NcclRanks : public testing::Test {
 protected:
  void SetUp() override {
    const std::vector<std::string>& gpus = runtime().gpu_of_rank;
    if (std::ssize(std::set(gpus.begin(), gpus.end())) < world().size())
      GTEST_SKIP() << "needs a GPU for each rank";
    group = group_on(device, world().split(0), 60);
  }

  nn::Device device = runtime().device;
  std::unique_ptr<Communicator> group;
};

TEST_F(NcclRanks, SumOverTheRanks) {
  const int size = world().size();
  for (const at::ScalarType type : {at::kFloat, at::kDouble}) {
    const at::Tensor values =
        at::full({100'000}, world().rank() + 1, at::dtype(type).device(device.where));
    nn::sum_over(*group, values);
    group->wait();
    EXPECT_TRUE(values.eq(size * (size + 1) / 2).all().item<bool>());
  }
}

TEST_F(NcclRanks, MatchOneRankCapturedOrNot) {
  const Steps alone = train_steps(device, *solo_communicator());
  expect_same_steps(alone, train_steps(device, *group), 10);
  device.capture = nn::Capture::all;
  expect_same_steps(alone, train_steps(device, *group), 10);
}

}  // namespace
}  // namespace hcnn::test

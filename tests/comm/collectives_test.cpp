#include <gmock/gmock.h>

#include <numeric>

#include "comm/world.hpp"
#include "hcnn/base/error.hpp"
#include "hcnn/comm/node.hpp"

namespace hcnn::test {
namespace {

TEST(Collectives, SumOverTheRanks) {
  const int size = world().size();
  std::vector<float> floats(100'000, static_cast<float>(world().rank() + 1));
  std::vector<double> doubles{1 + 0x1p-40};
  world().sum(floats);
  world().sum(doubles);
  EXPECT_THAT(floats, testing::Each(size * (size + 1) / 2));
  EXPECT_EQ(doubles[0], size * (1 + 0x1p-40));
}

TEST(Collectives, GatherTextsOfAnyLength) {
  const std::vector<std::string> texts = world().gather(std::string(world().rank(), 'x'));
  ASSERT_EQ(std::ssize(texts), world().size());
  for (std::size_t rank = 0; rank < texts.size(); ++rank)
    EXPECT_EQ(texts[rank], std::string(rank, 'x'));
  EXPECT_EQ(world().broadcast(std::to_string(world().rank())), "0");
}

TEST(Collectives, SplitKeepsGroupsApart) {
  const int parity = world().rank() % 2;
  const auto group = world().split(parity);
  EXPECT_EQ(group->rank(), world().rank() / 2);
  std::vector<double> members{1};
  group->sum(members);
  EXPECT_EQ(members[0], (world().size() + 1 - parity) / 2);
}

TEST(Collectives, RanksSeeEachOthersGpus) {
  const auto views = gather_views(
      world(), {.wish = DeviceWish::cuda, .gpus = std::vector<std::string>(world().rank(), "id")});
  for (int rank = 0; rank < world().size(); ++rank) {
    EXPECT_EQ(views.at(rank).wish, DeviceWish::cuda);
    EXPECT_EQ(views.at(rank).gpus, std::vector<std::string>(rank, "id"));
  }
}

TEST(Collectives, ANodesRanksGetItsLeadersArray) {
  const Node node(world());
  EXPECT_EQ(node.leads(), world().rank() == 0);
  for (const int size : {0, 1, 5'000'001}) {
    std::vector<int> counting(size);
    std::iota(counting.begin(), counting.end(), 7);
    Array<int> array = node.leads() ? counting : std::vector<int>();
    node.share(array);
    EXPECT_TRUE(std::ranges::equal(array, counting));
    EXPECT_EQ(array.own().empty(), size == 0 || world().size() > 1);
  }
}

TEST(Collectives, OneRanksErrorReachesAll) {
  const auto fail_on_last = [] {
    if (world().rank() == world().size() - 1) refuse("bad file");
  };
  EXPECT_THAT([&] { together(world(), fail_on_last); },
              testing::Throws<GroupError>(testing::AllOf(
                  testing::Field(&GroupError::status, 2),
                  testing::Property(&GroupError::what, testing::EndsWith("bad file")))));
}

}  // namespace
}  // namespace hcnn::test

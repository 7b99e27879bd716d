#include "hcnn/comm/placement.hpp"

#include <format>

#include "support/files.hpp"

namespace hcnn::test {
namespace {

// A rank is written as its host's letter and then the GPUs that it sees, a letter each.
std::vector<GpuView> views_of(std::initializer_list<std::string> ranks,
                              DeviceWish wish = DeviceWish::automatic) {
  std::vector<GpuView> views;
  for (const std::string& rank : ranks) {
    GpuView& view = views.emplace_back(GpuView{wish, rank.substr(0, 1), {}, "no driver"});
    for (const char gpu : rank.substr(1)) view.gpus.emplace_back(1, gpu);
  }
  return views;
}

// Each rank's index and GPU.
std::string placed(std::initializer_list<std::string> ranks,
                   DeviceWish wish = DeviceWish::automatic) {
  const Placement placement = place_ranks(views_of(ranks, wish));
  std::string text;
  for (std::size_t i = 0; i < placement.gpu.size(); ++i)
    text += std::format("{}{} ", placement.index[i], placement.gpu[i]);
  return text;
}

TEST(Placement, GpusPerNodeGoByNodeLocalRank) {
  EXPECT_EQ(placed({"Xab", "Xab", "Ycd", "Ycd"}), "0a 1b 0c 1d ");
  EXPECT_EQ(placed({"Xab", "Ycd", "Xab", "Ycd"}), "0a 0c 1b 1d ");    // --distribution=cyclic
  EXPECT_EQ(placed({"Xabc", "Xabc", "Xabc", "Yd"}), "0a 1b 2c 0d ");  // --gpus, spread unevenly
}

TEST(Placement, GpusPerTaskAreEachDeviceZero) {
  EXPECT_EQ(placed({"Xa", "Xb", "Yc", "Yd"}), "0a 0b 0c 0d ");
}

TEST(Placement, BoundSubsetsAreSharedOutWithinThemselves) {
  EXPECT_EQ(placed({"Xab", "Xcd", "Xab", "Xcd"}), "0a 0c 1b 1d ");  // --gpu-bind=closest
  EXPECT_EQ(placed({"Xab", "Xba"}), "0a 0b ");  // CUDA_VISIBLE_DEVICES in two orders
}

TEST(Placement, MoreRanksThanGpusShareThemEvenly) {
  EXPECT_EQ(placed({"Xab", "Xab", "Xab", "Xab", "Xab"}), "0a 1b 0a 1b 0a ");
  EXPECT_EQ(placed({"Xa", "Xa", "Xb", "Xb"}), "0a 0a 0b 0b ");  // --ntasks-per-gpu=2
}

TEST(Placement, TheCpuIsTakenByAllOrByNone) {
  EXPECT_EQ(placed({"X", "Y"}), "");
  EXPECT_EQ(placed({"Xa", "Y"}, DeviceWish::cpu), "");
  EXPECT_THAT([] { placed({"X", "Y"}, DeviceWish::cuda); },
              refuses_with("rank 0 on X has no GPU (no driver)"));
  EXPECT_THAT([] { placed({"Xa", "Y"}); },
              refuses_with("rank 0 on X would use a GPU, but rank 1 on Y has no GPU"));
  auto views = views_of({"Xab", "Xab"});
  views[0].wish = DeviceWish::cpu;
  EXPECT_THAT([&] { place_ranks(views); }, refuses_with("rank 0 on X was given --device cpu"));
}

}  // namespace
}  // namespace hcnn::test

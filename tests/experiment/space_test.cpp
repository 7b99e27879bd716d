#include "hcnn/experiment/space.hpp"

#include <gmock/gmock.h>

#include <map>

namespace hcnn::test {
namespace {

TEST(Space, DrawsFollowTheirLaws) {
  const Space space{{"a", Law::uniform, {2, 4}},
                    {"b", Law::log_uniform, {1e-4, 1}},
                    {"c", Law::integer, {3, 6}},
                    {"d", Law::choice, {"x", 7}}};
  std::map<std::string, int> counts;
  for (int trial = 0; trial < 4000; ++trial) {
    const Json values = draw_trial(space, 1, trial);
    ASSERT_TRUE(values["a"] >= 2 && values["a"] <= 4 && values["b"] >= 1e-4 && values["b"] <= 1);
    counts["low a"] += values["a"] < 2.5 ? 1 : 0;
    counts["low b"] += values["b"] < 1e-3 ? 1 : 0;
    counts["a apart from d"] += values["a"] < 3 && values["d"] == 7 ? 1 : 0;
    ++counts[values["c"].dump()];
  }
  EXPECT_EQ(counts.size(), 7U);
  for (const auto& [what, count] : counts) EXPECT_NEAR(count, 1000, 110) << what;
}

TEST(Space, AValueDependsOnNoOtherDimension) {
  const Space all = default_space(nn::Model::hcnn, Optimiser::adam);
  for (const Dimension& dimension : all)
    EXPECT_EQ(draw_trial({dimension}, 3, 17)[dimension.name],
              draw_trial(all, 3, 17)[dimension.name]);
  EXPECT_NE(draw_trial(all, 3, 17), draw_trial(all, 4, 17));
}

}  // namespace
}  // namespace hcnn::test

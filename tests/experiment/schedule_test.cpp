#include "hcnn/experiment/schedule.hpp"

#include "support/files.hpp"

namespace hcnn::test {
namespace {

// The size of each group, a wave at a time.
std::string layout(int jobs, int ranks, std::optional<int> ranks_per_job = {},
                   std::vector<std::string> gpus = {}) {
  std::string text;
  for (const Wave& wave :
       schedule(std::vector<double>(jobs, 1), {ranks, ranks_per_job, std::move(gpus)})) {
    for (const Range group : wave.groups) text += std::to_string(group.size());
    text += '|';
  }
  return text;
}

TEST(Schedule, RunsJobsSideBySideAndSharesRanksAmongTheLast) {
  EXPECT_EQ(layout(10, 8), "11111111|44|");
  EXPECT_EQ(layout(3, 8), "233|");
  EXPECT_EQ(layout(2, 1), "1|1|");
  EXPECT_EQ(layout(0, 4), "");
}

TEST(Schedule, KeepsAGivenGroupSize) {
  EXPECT_EQ(layout(5, 8, 2), "2222|2|");
  EXPECT_THAT([] { layout(5, 8, 3); }, refuses_with("does not divide"));
}

TEST(Schedule, EvensOutTheWorkOfRanks) {
  const std::vector<double> costs{1, 9, 1, 8, 2, 7, 3, 7};
  std::array<double, 2> loads{};
  std::vector<std::int64_t> jobs;
  for (const Wave& wave : schedule(costs, {.ranks = 2})) {
    for (const int rank : {0, 1}) loads[rank] += costs[jobs.emplace_back(wave.jobs[rank])];
  }
  EXPECT_THAT(jobs, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_THAT(loads, testing::Each(19));
}

TEST(Schedule, GivesNoGroupAGpuTwice) {
  EXPECT_EQ(layout(5, 4, {}, {"a", "a", "a", "a"}), "1111|1|");
  EXPECT_EQ(layout(5, 4, {}, {"a", "b", "a", "b"}), "1111|2|");
  EXPECT_EQ(layout(2, 4, 2, {"a", "b", "a", "b"}), "22|");
  EXPECT_THAT([] { layout(2, 4, 4, {"a", "b", "a", "b"}); }, refuses_with("ranks 0 and 2"));
}

}  // namespace
}  // namespace hcnn::test

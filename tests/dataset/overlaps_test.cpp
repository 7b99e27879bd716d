#include <gmock/gmock.h>

#include <set>

#include "hcnn/dataset/leakage.hpp"
#include "support/dna.hpp"

namespace hcnn::test {
namespace {

using testing::ElementsAre;

TEST(Overlaps, BeginAtExactlyFiftyBases) {
  Random random = seeded(1);
  const std::string shared = random_dna(random, 50);
  const Dataset dataset = dataset_of(
      {"AAA" + shared + "AAA", reverse_complement("CC" + shared), "G" + shared.substr(0, 49)});
  EXPECT_THAT(dataset.overlaps.group, ElementsAre(0, 0, 1));
  EXPECT_THAT(dataset.overlaps.weights, ElementsAre(1));
}

TEST(Overlaps, JoinIdenticalShortRecordsButNotGaps) {
  const std::string gap(80, 'N');
  EXPECT_THAT(dataset_of({"AACCG", "CGGTT", "AACCT", gap + "ACGT", gap + "TTGA"}).overlaps.group,
              ElementsAre(0, 0, 1, 2, 3));
}

TEST(Overlaps, AreThoseThatTextSearchFinds) {
  for (int seed = 0; seed < 6; ++seed) {
    Random random = seeded(seed);
    std::string genome = random_dna(random, 6000, seed % 2 == 0 ? "ACGT" : "AAAAAAAAAAAT");
    for (int i = 0; i < 40; ++i) genome.insert(3000, "CA");
    const std::vector<std::string> records = windows_of(genome, random, 120, 30, 160);
    const Overlaps overlaps = dataset_of(records).overlaps;
    std::set<std::pair<int, int>> found;
    for (int set = 0; set < overlaps.sets.size(); ++set) {
      for (const int one : overlaps.sets[set]) {
        for (const int other : overlaps.sets[set]) found.emplace(one, other);
      }
    }
    ASSERT_GT(found.size(), 100U);
    for (int one = 0; one < std::ssize(records); ++one) {
      for (int other = 0; other < one; ++other) {
        const bool overlap = share_a_stretch(records[one], records[other]);
        ASSERT_EQ(found.contains({one, other}), overlap) << seed << ' ' << one << ' ' << other;
        ASSERT_TRUE(!overlap || overlaps.group[one] == overlaps.group[other]);
      }
    }
  }
}

TEST(Leakage, CopiesTheLabelOfTheLongestOverlap) {
  Random random = seeded(3);
  const std::string genome = random_dna(random, 1000);
  // Record 2 shares 90 bases with record 0, of its class, and 60 with record 1. Record 4 shares
  // bases with record 1 alone, and record 3 with none.
  const Dataset dataset =
      dataset_of({genome.substr(0, 190), genome.substr(240, 200), genome.substr(100, 200),
                  genome.substr(800), genome.substr(380, 200)});
  const Leakage leakage = measure_leakage(dataset, {.training = {0, 1}, .test = {2, 3, 4}});
  EXPECT_EQ(leakage.overlapping, 2);
  EXPECT_EQ(leakage.neighbour_right, 1);
}

}  // namespace
}  // namespace hcnn::test

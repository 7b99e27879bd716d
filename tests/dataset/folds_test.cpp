#include "hcnn/dataset/folds.hpp"

#include "support/dna.hpp"
#include "support/files.hpp"

namespace hcnn::test {
namespace {

void expect_apart(const Dataset& dataset, const std::vector<std::int32_t>& some,
                  const std::vector<std::int32_t>& others) {
  for (const int one : some) {
    for (const int other : others) {
      ASSERT_FALSE(share_a_stretch(dataset.sequences[one], dataset.sequences[other]))
          << one << ' ' << other;
    }
  }
}

TEST(Folds, ThePapersAreStratifiedNinetyFiveFive) {
  const Dataset dataset = dataset_of(random_records(seeded(1), 600, 60), {}, 3);
  const Folds folds(dataset, {.split = Split::random, .halve_held_out = true});
  for (int index = 0; index < 10; ++index) {
    const Fold fold = folds.fold(index);
    EXPECT_EQ(fold.training.size(), 540U);
    EXPECT_EQ(fold.validation.size(), 30U);
    EXPECT_EQ(fold.test.size(), 30U);
    EXPECT_EQ(std::ranges::count_if(fold.test, [](int record) { return record % 3 == 0; }), 10);
  }
}

TEST(Folds, TestEachRecordOnceAndNeverBesideAnOverlap) {
  // The short genome chains most windows into groups that must be cut.
  for (const int genome_length : {40'000, 3500}) {
    Random random = seeded(genome_length);
    const Dataset dataset =
        dataset_of(windows_of(random_dna(random, genome_length), random, 200, 80, 120));
    const Folds folds(dataset, {.folds = 5});
    std::vector<int> times_tested(dataset.records());
    std::int64_t left_out = 0;
    for (int index = 0; index < 5; ++index) {
      const Fold fold = folds.fold(index);
      for (const int record : fold.test) ++times_tested[record];
      EXPECT_EQ(fold.training.size() + fold.validation.size() + fold.test.size() + fold.left_out,
                200U);
      EXPECT_NEAR(std::ssize(fold.test), 40, 10);
      EXPECT_GT(fold.training.size(), 60U);
      expect_apart(dataset, fold.test, fold.training);
      expect_apart(dataset, fold.test, fold.validation);
      expect_apart(dataset, fold.validation, fold.training);
      left_out += fold.left_out;
    }
    EXPECT_THAT(times_tested, testing::Each(1));
    EXPECT_EQ(left_out > 0, genome_length == 3500);
  }
}

TEST(Folds, DependOnTheSeedAlone) {
  const Dataset dataset = dataset_of(random_records(seeded(1), 100, 60));
  const auto test_of = [&](std::uint64_t seed) {
    return Folds(dataset, {.seed = seed}).fold(3).test;
  };
  EXPECT_EQ(test_of(1), test_of(1));
  EXPECT_NE(test_of(1), test_of(2));
}

TEST(Folds, SayWhyNoneCanBeMade) {
  const Dataset few = dataset_of(random_records(seeded(1), 9, 60));
  EXPECT_THAT([&] { return Folds(few, {}); },
              refuses_with("9 records are fewer than the 10 folds"));

  std::vector<std::string> records = random_records(seeded(1), 100, 60);
  const std::string adapter = records.front();
  for (std::string& record : records) record += adapter;
  const Dataset adapted = dataset_of(records);
  EXPECT_THAT([&] { return Folds(adapted, {}).fold(0); }, refuses_with("adapter"));
}

}  // namespace
}  // namespace hcnn::test

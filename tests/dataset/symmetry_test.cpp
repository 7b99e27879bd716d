#include "hcnn/dataset/symmetry.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <numeric>

#include "support/dna.hpp"

namespace hcnn::test {
namespace {

constexpr int kLength = 200;
constexpr std::string_view kMotif = "TTGACCGA";

// Whether strand and position matter, where `edit` changes random records by their class.
std::pair<bool, bool> what_matters(const std::function<void(std::string&, int, Random&)>& edit,
                                   int count = 1500, int classes = 2) {
  Random random = seeded(count);
  std::vector<std::string> sequences = random_records(seeded(2), count, kLength);
  for (int i = 0; i < count; ++i) edit(sequences[i], i % classes, random);
  const Dataset dataset = dataset_of(sequences, {.length = kLength}, classes);
  std::vector<std::int32_t> records(count);
  std::iota(records.begin(), records.end(), 0);
  const Symmetry found = find_symmetry(dataset, dataset.encoding, records, 13);
  return {found.strand_matters, found.position_matters};
}

// Puts the motif into the records of class 1.
auto planted(bool on_one_strand, bool in_one_place) {
  return [=](std::string& bases, int label, Random& random) {
    if (label != 1) return;
    const bool turned = !on_one_strand && random.below(2) == 0;
    bases.replace(in_one_place ? 96 : random.below(kLength - kMotif.size()), kMotif.size(),
                  turned ? reverse_complement(kMotif) : kMotif);
  };
}

TEST(Symmetry, TellsStrandFromPosition) {
  for (const bool strand : {false, true}) {
    for (const bool position : {false, true})
      EXPECT_EQ(what_matters(planted(strand, position)), std::pair(strand, position));
  }
}

TEST(Symmetry, SeesOneClassAmongSeveral) {
  EXPECT_EQ(what_matters(planted(true, true), 1500, 6), std::pair(true, true));
}

TEST(Symmetry, SeesThatTheOtherStrandSwapsSides) {
  const auto palindrome_by_side = [](std::string& bases, int label, Random& random) {
    bases.replace(std::size_t{100} * label + random.below(90), 8, "TTGCGCAA");
  };
  EXPECT_TRUE(what_matters(palindrome_by_side).first);
}

TEST(Symmetry, FindsNothingInNoiseOrInWhatAllClassesShare) {
  for (const int count : {2, 3, 40, 1500}) {
    EXPECT_EQ(what_matters([](std::string&, int, Random&) {}, count), std::pair(false, false));
    EXPECT_EQ(
        what_matters([](std::string& bases, int, Random&) { bases.replace(0, 8, kMotif); }, count),
        std::pair(false, false));
  }
}

}  // namespace
}  // namespace hcnn::test

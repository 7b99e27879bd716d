#include "hcnn/sequence/encoding.hpp"

#include <gmock/gmock.h>

#include <set>

#include "support/dna.hpp"

namespace hcnn::test {
namespace {

using testing::ElementsAre;

TEST(Alphabet, CleansCaseUracilAndSpaces) {
  std::string bases;
  EXPECT_EQ(append_clean("acgu UnR", bases), std::string::npos);
  EXPECT_EQ(bases, "ACGTTNR");
  EXPECT_EQ(append_clean("AC-GT", bases), 2U);
  EXPECT_EQ(reverse_complement("AACGTRNB"), "VNYACGTT");
}

TEST(Hilbert, BeginsAsThePaperDraws) {
  const Layout layout = lay_out(Curve::hilbert, 16);
  EXPECT_THAT(layout.pixel, ElementsAre(0, 1, 5, 4, 8, 12, 13, 9, 10, 14, 15, 11, 7, 6, 2, 3));
}

TEST(Hilbert, IsCroppedToThePapersShapes) {
  const Layout histone = Encoding{.k = 4, .length = 500}.layout();
  EXPECT_EQ(std::pair(histone.height, histone.width), std::pair(16, 32));
  const Layout splice = Encoding{.k = 1, .length = 60}.layout();
  EXPECT_EQ(std::pair(splice.height, splice.width), std::pair(8, 8));
}

TEST(Hilbert, VisitsEachPixelOnceAndStepsToANeighbour) {
  for (const int elements : {1, 2, 3, 17, 64, 65, 497, 1024, 3997}) {
    const Layout layout = lay_out(Curve::hilbert, elements);
    EXPECT_EQ(std::ssize(std::set(layout.pixel.begin(), layout.pixel.end())), elements);
    EXPECT_LT(std::ranges::max(layout.pixel), layout.height * layout.width);
    for (int i = 1; i < elements; ++i) {
      const auto from = std::div(layout.pixel[i - 1], layout.width);
      const auto to = std::div(layout.pixel[i], layout.width);
      ASSERT_EQ(std::abs(from.quot - to.quot) + std::abs(from.rem - to.rem), 1) << i;
    }
  }
}

TEST(Encoder, IndexesKmersAndLeavesAmbiguousAndUnusedPixelsEmpty) {
  const Encoder encoder({.k = 2, .length = 9});
  std::vector<Pixel> image(encoder.pixels());
  encoder.encode("ACGTNTA", image.data());  // AC CG GT TN NT TA
  EXPECT_THAT(image, ElementsAre(1, 6, 16, 11, 16, 16, 12, 16));
}

TEST(Windows, HoldEveryKmerOfARecord) {
  Random random = seeded(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int k = 1 + static_cast<int>(random.below(6));
    const Encoding encoding{.k = k, .length = k + static_cast<int>(random.below(40))};
    const std::string record = random_dna(random, k + random.below(300));
    std::set<const char*> starts;
    for (int i = 0; i < window_count(encoding, std::ssize(record)); ++i) {
      const std::string_view window = window_of(encoding, record, i);
      ASSERT_EQ(window.size(), std::min<std::size_t>(record.size(), encoding.length));
      for (std::size_t start = 0; start + k <= window.size(); ++start)
        starts.insert(&window[start]);
    }
    ASSERT_EQ(starts.size(), record.size() - k + 1);
  }
}

}  // namespace
}  // namespace hcnn::test

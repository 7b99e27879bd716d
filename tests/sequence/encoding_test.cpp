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

TEST(Curves, TheOthersFillASquareAsThePaperDraws) {
  EXPECT_THAT(lay_out(Curve::reshape, 6).pixel, ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(lay_out(Curve::snake, 6).pixel, ElementsAre(0, 1, 3, 2, 4, 5));
  EXPECT_THAT(lay_out(Curve::diag_snake, 16).pixel,
              ElementsAre(0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15));
}

TEST(Curves, VisitEachPixelOnceAndAllButReshapeStepToANeighbour) {
  Random random = seeded(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int elements = trial < 70 ? trial + 1 : 1 + static_cast<int>(random.below(4100));
    const Layout hilbert = lay_out(Curve::hilbert, elements);
    for (const Curve curve : kPapersCurves) {
      const Layout layout = lay_out(curve, elements);
      ASSERT_EQ(std::pair(layout.height, layout.width), std::pair(hilbert.height, hilbert.width));
      ASSERT_EQ(std::ssize(std::set(layout.pixel.begin(), layout.pixel.end())), elements);
      ASSERT_LT(std::ranges::max(layout.pixel), layout.height * layout.width);
      for (int i = 1; i < elements && curve != Curve::reshape; ++i) {
        const auto from = std::div(layout.pixel[i - 1], layout.width);
        const auto to = std::div(layout.pixel[i], layout.width);
        const int down = std::abs(from.quot - to.quot);
        const int across = std::abs(from.rem - to.rem);
        ASSERT_EQ(curve == Curve::diag_snake ? std::max(down, across) : down + across, 1)
            << elements << ' ' << i;
      }
    }
  }
}

TEST(Curves, HaveTheKnownLongRangeMeasures) {
  const std::vector<std::pair<Curve, std::array<double, 5>>> known{
      {Curve::reshape, {0.222, 0.177, 0.162, 0.157, 0.154}},
      {Curve::snake, {0.278, 0.199, 0.173, 0.161, 0.156}},
      {Curve::diag_snake, {0.219, 0.174, 0.160, 0.154, 0.151}},
      {Curve::hilbert, {0.308, 0.243, 0.223, 0.213, 0.209}}};
  for (const auto& [curve, values] : known) {
    for (int i = 0; i < 5; ++i)
      EXPECT_NEAR(long_range_measure(lay_out(curve, 16 << 2 * i)), values[i], 0.0005);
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

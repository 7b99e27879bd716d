#include "dataset/stretches.hpp"

#include <algorithm>
#include <array>

#include "hcnn/base/random.hpp"
#include "hcnn/dataset/overlaps.hpp"
#include "hcnn/sequence/alphabet.hpp"

namespace hcnn {
namespace {

constexpr int kSeedBases = 25;
constexpr int kSeedsInStretch = kOverlapBases - kSeedBases + 1;
constexpr int kGapLetters = 10;

// The last `Bases` bases pushed, on both strands, two bits a base.
template <class Word, int Bases>
class Rolling {
 public:
  void push(char letter) {
    const unsigned code = is_base(letter) ? base_code(letter) : 0;
    forward_ = (forward_ << 2 | code) & ((Word{1} << 2 * Bases) - 1);
    backward_ = backward_ >> 2 | Word{3 - code} << 2 * (Bases - 1);
  }

  [[nodiscard]] Word canonical() const { return std::min(forward_, backward_); }

 private:
  Word forward_ = 0;
  Word backward_ = 0;
};

// A stretch's minimizer is the lowest hash among its seeds. Seeds are taken in blocks as long as a
// stretch has seeds, so that every stretch is the tail of one block and the head of the next, and
// its minimum costs two comparisons and no branch.
void append_runs(std::string_view bases, std::size_t begin, std::size_t end, std::int32_t record,
                 std::vector<Run>& runs) {
  if (end < begin + kOverlapBases) return;
  Rolling<std::uint64_t, kSeedBases> seed;
  std::size_t place = begin;
  while (place < begin + kSeedBases - 1) seed.push(bases[place++]);

  std::array<std::uint64_t, kSeedsInStretch + 1> tails{};
  tails.back() = UINT64_MAX;
  std::uint64_t previous = 0;
  while (place < end) {
    std::uint64_t head = UINT64_MAX;
    for (int i = 0; i < kSeedsInStretch && place < end; ++i) {
      seed.push(bases[place++]);
      tails[i] = scramble(seed.canonical() + 1);
      head = std::min(head, tails[i]);
      if (place < begin + kOverlapBases) continue;
      const std::uint64_t minimizer = std::min(head, tails[i + 1]);
      if (minimizer != previous || place == begin + kOverlapBases) {
        runs.push_back({static_cast<std::uint32_t>(minimizer), record,
                        static_cast<std::uint32_t>(place - kOverlapBases), 0});
      }
      ++runs.back().stretches;
      previous = minimizer;
    }
    for (int i = kSeedsInStretch - 2; i >= 0; --i) tails[i] = std::min(tails[i], tails[i + 1]);
  }
}

}  // namespace

void find_runs(std::string_view bases, std::int32_t record, std::vector<Run>& runs) {
  runs.clear();
  std::size_t begin = 0;
  for (std::size_t place = 0; place < bases.size(); ++place) {
    const std::size_t first_ambiguous = place;
    while (place < bases.size() && !is_base(bases[place])) ++place;
    if (place - first_ambiguous >= kGapLetters) {
      append_runs(bases, begin, first_ambiguous, record, runs);
      begin = place;
    }
  }
  append_runs(bases, begin, bases.size(), record, runs);
}

void append_holdings(std::string_view bases, std::int32_t holder, std::vector<Holding>& holdings) {
  Rolling<Holding, kOverlapBases> stretch;
  int pushed = 0;
  for (const char letter : bases) {
    stretch.push(letter);
    if (++pushed >= kOverlapBases) holdings.push_back(stretch.canonical() << kHolderBits | holder);
  }
}

}  // namespace hcnn

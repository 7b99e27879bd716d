// A change to the windows, such as taking the other strand, is harmless if the difference that it
// makes to a window's counts of words says nothing about the window's class.
#include "hcnn/dataset/symmetry.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "hcnn/base/random.hpp"

namespace hcnn {
namespace {

// Words of `k` bases are counted in each of `bins` stretches of a window.
struct Scale {
  int k;
  int bins;
};
constexpr std::array kScales{Scale{6, 1}, Scale{4, 4}, Scale{2, 128}};

using Sample = std::vector<std::string_view>;
using Change = std::function<std::string(std::string_view)>;

// As many windows from each of the largest classes, as far as they have them.
std::vector<Sample> sample_by_class(const Dataset& dataset, const Encoding& encoding,
                                    std::span<const std::int32_t> records) {
  constexpr std::size_t kMostClasses = 32;
  constexpr std::size_t kMostWindows = 8000;
  constexpr std::size_t kMostBases = 2'000'000;
  std::vector<std::int32_t> order(records.begin(), records.end());
  Random(Purpose::shuffle, {}).shuffle(order);
  std::vector<Sample> classes(dataset.classes.size());
  // One window of a record: its others would not be independent of it.
  for (const std::int32_t record : order) {
    const std::string_view bases = dataset.sequences[record];
    classes[dataset.labels[record]].push_back(
        window_of(encoding, bases, window_count(encoding, std::ssize(bases)) / 2));
  }
  std::erase_if(classes, [](const Sample& windows) { return windows.empty(); });
  std::ranges::stable_sort(classes, std::greater(), &Sample::size);
  classes.resize(std::min(classes.size(), kMostClasses));
  const std::size_t most = std::min(kMostWindows, kMostBases / encoding.length) / classes.size();
  for (Sample& windows : classes) windows.resize(std::min(windows.size(), most));
  return classes;
}

void count_words(std::string_view window, int length, Scale scale, int sign,
                 std::vector<int>& counts) {
  const int words = 1 << 2 * scale.k;
  const int starts = std::max(1, length - scale.k + 1);
  for (int start = 0; start + scale.k <= std::ssize(window); ++start) {
    const int word = kmer_pixel(&window[start], scale.k);
    if (word < words) counts[start * scale.bins / starts * words + word] += sign;
  }
}

// The largest squared distance between a class's mean counts and the other classes', in standard
// deviations, less what chance could give. With a `change`, of the counts less those after it.
double separation(const std::vector<Sample>& classes, int length, Scale scale,
                  const Change& change) {
  constexpr double kDeviationsOfChance = 5;
  const std::size_t size = std::size_t{1} << 2 * scale.k;
  std::vector<int> counts(size * scale.bins);
  std::vector<double> total(counts.size()), squares(counts.size());
  std::vector sums(classes.size(), total);
  double all = 0;
  for (std::size_t label = 0; label < classes.size(); ++label) {
    for (const std::string_view window : classes[label]) {
      std::ranges::fill(counts, 0);
      count_words(window, length, scale, 1, counts);
      if (change) count_words(change(window), length, scale, -1, counts);
      for (std::size_t i = 0; i < counts.size(); ++i) {
        sums[label][i] += counts[i];
        squares[i] += counts[i] * counts[i];
      }
      ++all;
    }
    std::ranges::transform(total, sums[label], total.begin(), std::plus());
  }
  double largest = 0;
  for (std::size_t label = 0; label < classes.size(); ++label) {
    const auto own = static_cast<double>(classes[label].size());
    const double noise = 1 / own + 1 / (all - own);
    double distance = 0;
    double terms = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const double variance = (squares[i] - total[i] * total[i] / all) / (all - 1);
      if (variance < 1e-9) continue;
      const double gap = sums[label][i] / own - (total[i] - sums[label][i]) / (all - own);
      distance += gap * gap / variance;
      ++terms;
    }
    largest =
        std::max(largest, distance - noise * (terms + kDeviationsOfChance * std::sqrt(2 * terms)));
  }
  return largest;
}

}  // namespace

Symmetry find_symmetry(const Dataset& dataset, const Encoding& encoding,
                       std::span<const std::int32_t> records, int shift) {
  const std::vector<Sample> classes = sample_by_class(dataset, encoding, records);
  const std::array<Change, 3> changes{nullptr, reverse_complement, [shift](std::string_view bases) {
                                        std::string turned(bases);
                                        std::ranges::rotate(
                                            turned, turned.begin() + shift % std::ssize(bases));
                                        return turned;
                                      }};
  std::array<std::array<double, kScales.size()>, changes.size()> found{};
  parallel_for(changes.size() * kScales.size(), [&](std::int64_t task) {
    const std::size_t change = task / kScales.size();
    const std::size_t scale = task % kScales.size();
    found.at(change).at(scale) =
        separation(classes, encoding.length, kScales.at(scale), changes.at(change));
  });
  // A loss matters if it is large, or a good part of all that tells the classes apart.
  const double tolerated = std::min(1.0, std::ranges::max(found[0]) / 5);
  return {.strand_matters = std::ranges::max(found[1]) > tolerated,
          .position_matters = std::ranges::max(found[2]) > tolerated};
}

}  // namespace hcnn

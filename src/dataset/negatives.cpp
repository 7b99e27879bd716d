#include "dataset/negatives.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

// The `index`th of the windows that lie end to end on a chromosome.
struct Tile {
  int chromosome;
  std::uint32_t index;
};

// By their number of G and C.
std::map<std::int64_t, std::vector<Tile>> free_tiles(const Genome& genome,
                                                     const std::vector<Locus>& positives,
                                                     std::int64_t width) {
  std::map<int, std::vector<bool>> taken;
  for (const auto& [chromosome, range] : positives) {
    std::vector<bool>& tiles = taken[chromosome];
    tiles.resize(genome.length(chromosome) / width);
    for (std::int64_t i = range.begin / width;
         i < std::min(divide_up(range.end, width), std::ssize(tiles)); ++i)
      tiles[i] = true;
  }
  std::map<std::int64_t, std::vector<Tile>> free;
  for (const auto& [chromosome, tiles] : taken) {
    for (std::uint32_t i = 0; i < tiles.size(); ++i) {
      if (tiles[i]) continue;
      const std::string bases = genome.bases(chromosome, {i * width, (i + 1) * width});
      if (std::ranges::all_of(bases, is_base))
        free[std::llround(gc_share(bases) * static_cast<double>(width))].push_back({chromosome, i});
    }
  }
  return free;
}

}  // namespace

double gc_share(std::string_view bases) {
  const auto strong = std::ranges::count(bases, 'G') + std::ranges::count(bases, 'C');
  const auto weak = std::ranges::count(bases, 'A') + std::ranges::count(bases, 'T');
  return static_cast<double>(strong) /
         static_cast<double>(std::max<std::int64_t>(1, strong + weak));
}

std::vector<Locus> draw_negatives(const Genome& genome, const std::vector<Locus>& positives,
                                  const Texts& sequences, int width, Random random) {
  auto free = free_tiles(genome, positives, width);
  std::vector<std::size_t> order(positives.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::vector<Locus> negatives(positives.size());
  for (const std::size_t i : order) {
    if (free.empty()) {
      refuse(
          "the positives' chromosomes have room for fewer than {} negatives of {} bases; give a "
          "smaller --length, or negatives of your own with --class",
          positives.size(), width);
    }
    const std::int64_t wanted = std::llround(gc_share(sequences[i]) * width);
    auto nearest = free.lower_bound(wanted);
    if (nearest == free.end() ||
        (nearest != free.begin() && wanted - std::prev(nearest)->first < nearest->first - wanted))
      --nearest;
    std::vector<Tile>& tiles = nearest->second;
    const Tile tile = std::exchange(tiles[random.below(tiles.size())], Tile(tiles.back()));
    tiles.pop_back();
    if (tiles.empty()) free.erase(nearest);
    const std::int64_t begin = std::int64_t{tile.index} * width;
    negatives[i] = {tile.chromosome, {begin, begin + width}};
  }
  return negatives;
}

}  // namespace hcnn

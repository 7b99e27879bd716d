#include "dataset/units.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace hcnn {

Units single_records(std::int64_t records) {
  Units units{.values = std::vector<std::int32_t>(records),
              .offsets = std::vector<std::int64_t>(records + 1)};
  std::iota(units.values.own().begin(), units.values.own().end(), 0);
  std::iota(units.offsets.own().begin(), units.offsets.own().end(), 0);
  return units;
}

Units overlap_units(const Overlaps& overlaps, std::int64_t largest) {
  const std::int64_t records = std::ssize(overlaps.group);
  std::vector<std::vector<std::int64_t>> sets_of(records);
  for (std::int64_t set = 0; set < overlaps.sets.size(); ++set) {
    for (const std::int32_t record : overlaps.sets[set]) sets_of[record].push_back(set);
  }

  // A depth-first walk lists a chain of windows end to end, so that a cut parts few neighbours.
  Units units;
  std::vector<bool> record_seen(records);
  std::vector<bool> set_seen(overlaps.sets.size());
  std::vector<std::int32_t> waiting;
  std::vector<std::int32_t> group;
  const auto reach = [&](std::int32_t record) {
    if (!record_seen[record]) waiting.push_back(record);
    record_seen[record] = true;
  };
  for (std::int32_t first = 0; first < records; ++first) {
    group.clear();
    reach(first);
    while (!waiting.empty()) {
      group.push_back(waiting.back());
      waiting.pop_back();
      for (const std::int64_t set : sets_of[group.back()]) {
        if (!set_seen[set]) std::ranges::for_each(overlaps.sets[set], reach);
        set_seen[set] = true;
      }
    }
    const std::int64_t size = std::ssize(group);
    const std::int64_t pieces = divide_up(size, size <= largest ? largest : divide_up(largest, 2));
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
      const Range range = share_of(size, piece, pieces);
      units.push_back(std::span(group).subspan(range.begin, range.size()));
    }
  }
  return units;
}

std::vector<int> deal(const Dataset& dataset, const Units& units,
                      const std::vector<std::int32_t>& chosen, const std::vector<double>& shares,
                      Random random) {
  const std::size_t classes = dataset.classes.size();
  std::vector<double> class_size(classes);
  for (const std::int32_t unit : chosen) {
    for (const std::int32_t record : units[unit]) ++class_size[dataset.labels[record]];
  }
  // Large units go first, and small ones then even out what they leave.
  std::vector<std::size_t> order(chosen.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return units[chosen[i]].size(); });

  std::vector<int> parts(chosen.size());
  std::vector<std::vector<double>> held(shares.size(), std::vector<double>(classes));
  std::vector<double> held_in_all(shares.size());
  for (const std::size_t i : order) {
    std::map<std::int32_t, double> counts;
    for (const std::int32_t record : units[chosen[i]]) ++counts[dataset.labels[record]];
    // The unit goes where it adds least to the chi-squared distance from the shares.
    std::pair<double, double> lowest(HUGE_VAL, 0);
    for (int part = 0; part < std::ssize(shares); ++part) {
      double growth = 0;
      for (const auto& [label, count] : counts) {
        growth += count * (2 * held[part][label] + count) / class_size[label];
      }
      const std::pair cost(growth / shares[part], held_in_all[part] / shares[part]);
      if (cost < lowest) {
        lowest = cost;
        parts[i] = part;
      }
    }
    for (const auto& [label, count] : counts) {
      held[parts[i]][label] += count;
      held_in_all[parts[i]] += count;
    }
  }
  return parts;
}

}  // namespace hcnn

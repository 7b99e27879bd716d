#include "hcnn/dataset/overlaps.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <string>
#include <unordered_map>

#include "dataset/stretches.hpp"
#include "hcnn/base/hash.hpp"
#include "hcnn/base/parallel.hpp"
#include "hcnn/sequence/alphabet.hpp"

namespace hcnn {
namespace {

using Set = std::vector<std::int32_t>;

struct SetHash {
  std::size_t operator()(const Set& set) const { return Hasher().add(set).value(); }
};
using SetWeights = std::unordered_map<Set, std::int64_t, SetHash>;

// Runs are dealt to bins by key, so that each bin can be sorted in cache and by itself.
constexpr int kBins = 1024;

struct Scan {
  std::vector<std::deque<Run>> bins = std::vector<std::deque<Run>>(kBins);
  std::vector<std::int32_t> without_stretch;
};

Scan scan_records(const Texts& sequences, Range records) {
  Scan scan;
  std::vector<Run> runs;
  for (auto record = static_cast<std::int32_t>(records.begin); record < records.end; ++record) {
    find_runs(sequences[record], record, runs);
    for (const Run& run : runs) scan.bins[run.key % kBins].push_back(run);
    if (runs.empty()) scan.without_stretch.push_back(record);
  }
  return scan;
}

void weigh_sets(std::vector<Holding>& holdings, SetWeights& weights) {
  constexpr Holding kRecordMask = (Holding{1} << kRecordBits) - 1;
  std::ranges::sort(holdings);
  holdings.erase(std::ranges::unique(holdings).begin(), holdings.end());
  Set set;
  for (std::size_t i = 0; i < holdings.size(); ++i) {
    set.push_back(static_cast<std::int32_t>(holdings[i] & kRecordMask));
    if (i + 1 < holdings.size() && (holdings[i] ^ holdings[i + 1]) <= kRecordMask) continue;
    if (set.size() > 1) ++weights[set];
    set.clear();
  }
}

// Only runs that share a key can share a stretch. Theirs are compared base for base.
void compare_runs(const Texts& sequences, std::vector<Run>& runs, SetWeights& weights) {
  std::ranges::sort(runs, {}, &Run::key);
  std::vector<Holding> holdings;
  for (auto first = runs.begin(), last = first; first != runs.end(); first = last) {
    while (last != runs.end() && last->key == first->key) ++last;
    if (last - first == 1) continue;
    holdings.clear();
    for (auto run = first; run != last; ++run)
      append_holdings(sequences[run->record], *run, holdings);
    weigh_sets(holdings, weights);
  }
}

void weigh_identical(const Texts& sequences, const std::vector<Scan>& scans, SetWeights& weights) {
  std::unordered_map<std::string, Set> holders;
  for (const Scan& scan : scans) {
    for (const std::int32_t record : scan.without_stretch) {
      const std::string_view bases = sequences[record];
      holders[std::min(std::string(bases), reverse_complement(bases))].push_back(record);
    }
  }
  for (const auto& [bases, set] : holders) {
    if (set.size() > 1) ++weights[set];
  }
}

// Groups are numbered in the order of their first records.
std::vector<std::int32_t> chain_groups(const Lists<std::int32_t>& sets, std::int64_t records) {
  std::vector<std::int32_t> parent(records);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::int32_t record) {
    while (parent[record] != record) record = parent[record] = parent[parent[record]];
    return record;
  };
  for (std::int64_t set = 0; set < sets.size(); ++set) {
    for (const std::int32_t record : sets[set]) {
      const std::int32_t one = root(record);
      const std::int32_t other = root(sets[set].front());
      parent[std::max(one, other)] = std::min(one, other);
    }
  }
  std::vector<std::int32_t> group(records);
  std::int32_t groups = 0;
  for (std::int32_t record = 0; record < records; ++record) {
    group[record] = root(record) == record ? groups++ : group[root(record)];
  }
  return group;
}

}  // namespace

Overlaps find_overlaps(const Texts& sequences) {
  const int parts = parts_for(sequences.size());
  std::vector<Scan> scans(parts);
  parallel_parts(sequences.size(), parts,
                 [&](int part, Range records) { scans[part] = scan_records(sequences, records); });

  std::vector<SetWeights> weights(parts);
  parallel_parts(kBins, parts, [&](int part, Range bins) {
    std::vector<Run> runs;
    for (std::int64_t bin = bins.begin; bin < bins.end; ++bin) {
      runs.clear();
      for (Scan& scan : scans) {
        runs.insert(runs.end(), scan.bins[bin].begin(), scan.bins[bin].end());
        scan.bins[bin] = {};
      }
      compare_runs(sequences, runs, weights[part]);
    }
  });
  weigh_identical(sequences, scans, weights.front());

  std::map<Set, std::int64_t> ordered;
  for (SetWeights& part : weights) {
    while (!part.empty()) {
      auto node = part.extract(part.begin());
      ordered[std::move(node.key())] += node.mapped();
    }
  }
  Overlaps overlaps;
  for (const auto& [set, weight] : ordered) {
    overlaps.sets.push_back(set);
    overlaps.weights.push_back(weight);
  }
  overlaps.group = chain_groups(overlaps.sets, sequences.size());
  return overlaps;
}

std::vector<std::int64_t> group_sizes(const Overlaps& overlaps) {
  std::vector<std::int64_t> sizes(std::ranges::max(overlaps.group) + 1);
  for (const std::int32_t group : overlaps.group) ++sizes[group];
  return sizes;
}

}  // namespace hcnn

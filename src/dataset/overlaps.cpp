#include "hcnn/dataset/overlaps.hpp"

#include <algorithm>
#include <deque>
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

// Compares, base for base, runs that share a key: no others can share a stretch. Where records
// overlap most such runs are copies of one text, whose stretches are then listed once.
class RunComparer {
 public:
  RunComparer(const Texts& sequences, SetWeights& weights)
      : sequences_(&sequences), weights_(&weights) {}

  [[nodiscard]] std::string_view text_of(const Run& run) const {
    return (*sequences_)[run.record].substr(run.start, run.stretches + kOverlapBases - 1);
  }

  void compare(std::span<Run> runs) {
    list_stretches(runs);
    if (copies_.size() == 1) {
      weigh({0}, std::ssize(holdings_));
      return;
    }
    constexpr Holding kHolderMask = (Holding{1} << kHolderBits) - 1;
    SetWeights by_texts;
    Set texts;
    for (std::size_t i = 0; i < holdings_.size(); ++i) {
      texts.push_back(static_cast<std::int32_t>(holdings_[i] & kHolderMask));
      if (i + 1 < holdings_.size() && (holdings_[i] ^ holdings_[i + 1]) <= kHolderMask) continue;
      if (texts.size() > 1 || copies_[texts.front()].size() > 1) ++by_texts[texts];
      texts.clear();
    }
    for (const auto& [holders, stretches] : by_texts) weigh(holders, stretches);
  }

 private:
  void list_stretches(std::span<Run> runs) {
    const auto text = [this](const Run& run) { return text_of(run); };
    std::ranges::sort(runs, {}, text);
    copies_.clear();
    holdings_.clear();
    for (auto first = runs.begin(), last = first; first != runs.end(); first = last) {
      last = std::find_if(first + 1, runs.end(),
                          [&](const Run& run) { return text(run) != text(*first); });
      append_holdings(text(*first), static_cast<std::int32_t>(copies_.size()), holdings_);
      copies_.emplace_back(first, last);
    }
    std::ranges::sort(holdings_);
    holdings_.erase(std::ranges::unique(holdings_).begin(), holdings_.end());
  }

  void weigh(const Set& texts, std::int64_t stretches) {
    records_.clear();
    for (const std::int32_t text : texts) {
      for (const Run& run : copies_[text]) records_.push_back(run.record);
    }
    std::ranges::sort(records_);
    records_.erase(std::ranges::unique(records_).begin(), records_.end());
    if (records_.size() > 1) (*weights_)[records_] += stretches;
  }

  const Texts* sequences_;
  SetWeights* weights_;
  std::vector<std::span<Run>> copies_;  // the runs of each text
  std::vector<Holding> holdings_;       // whose holders are texts
  Set records_;
};

void compare_runs(const Texts& sequences, std::vector<Run>& runs, SetWeights& weights) {
  constexpr std::ptrdiff_t kAhead = 8;
  std::ranges::sort(runs, {}, &Run::key);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if ((kept > 0 && runs[kept - 1].key == runs[i].key) ||
        (i + 1 < runs.size() && runs[i + 1].key == runs[i].key))
      runs[kept++] = runs[i];
  }
  runs.resize(kept);
  RunComparer comparer(sequences, weights);
  for (auto first = runs.begin(), last = first; first != runs.end(); first = last) {
    for (; last != runs.end() && last->key == first->key; ++last) {
      if (runs.end() - last <= 2 * kAhead) continue;
      // Each run lies in another record, far off in memory.
      __builtin_prefetch(&sequences.offsets[last[2 * kAhead].record]);
      const std::string_view text = comparer.text_of(last[kAhead]);
      __builtin_prefetch(&text.front());
      __builtin_prefetch(&text.back());
    }
    comparer.compare({first, last});
  }
}

// In order, with those that several threads found made one.
void list_sets(std::vector<SetWeights> parts, Overlaps& overlaps) {
  std::vector<std::pair<Set, std::int64_t>> sets;
  std::size_t members = 0;
  for (SetWeights& part : parts) {
    while (!part.empty()) {
      auto node = part.extract(part.begin());
      members += node.key().size();
      sets.emplace_back(std::move(node.key()), node.mapped());
    }
  }
  std::ranges::sort(sets);
  overlaps.sets.values.own().reserve(members);
  std::vector<std::int64_t>& weights = overlaps.weights.own();
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (i == 0 || sets[i].first != sets[i - 1].first) {
      overlaps.sets.push_back(sets[i].first);
      weights.push_back(0);
    }
    weights.back() += sets[i].second;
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

  Overlaps overlaps;
  list_sets(std::move(weights), overlaps);
  overlaps.group = chain_groups(overlaps.sets, sequences.size());
  return overlaps;
}

std::vector<std::int64_t> group_sizes(const Overlaps& overlaps) {
  std::vector<std::int64_t> sizes(std::ranges::max(overlaps.group) + 1);
  for (const std::int32_t group : overlaps.group) ++sizes[group];
  return sizes;
}

}  // namespace hcnn

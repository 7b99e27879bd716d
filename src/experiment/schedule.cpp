#include "hcnn/experiment/schedule.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

// NCCL takes one rank on a GPU, so a group ends before the first rank that would be a second.
Range with_distinct_gpus(Range group, const RankLayout& layout) {
  if (layout.gpu_of_rank.empty()) return group;
  std::map<std::string, std::int64_t> holders;
  for (std::int64_t rank = group.begin; rank < group.end; ++rank) {
    const auto [holder, is_free] = holders.emplace(layout.gpu_of_rank[rank], rank);
    if (is_free) continue;
    if (!layout.ranks_per_job) return {group.begin, rank};
    refuse(
        "ranks {} and {} would train one fold on the same GPU; give each rank a GPU of its own, or "
        "lower --ranks-per-fold",
        holder->second, rank);
  }
  return group;
}

// The indices of `values`, in order.
template <class Order>
std::vector<std::int64_t> ranked(const std::vector<double>& values, Order order) {
  std::vector<std::int64_t> indices(values.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, order, [&](std::int64_t i) { return values[i]; });
  return indices;
}

}  // namespace

std::vector<Wave> schedule(const std::vector<double>& costs, const RankLayout& layout) {
  const int group_size = layout.ranks_per_job.value_or(1);
  if (layout.ranks % group_size != 0) {
    refuse(
        "--ranks-per-fold {} does not divide the {} ranks; start a multiple of it with mpirun -np",
        group_size, layout.ranks);
  }
  const std::int64_t most_groups = layout.ranks / group_size;
  const std::vector<std::int64_t> by_cost = ranked(costs, std::greater());
  std::vector<double> loads(most_groups);
  std::vector<Wave> waves;
  for (std::int64_t first = 0; first < std::ssize(costs); first += most_groups) {
    const std::int64_t groups = std::min(most_groups, std::ssize(costs) - first);
    const std::vector<std::int64_t> by_load =
        ranked({loads.begin(), loads.begin() + groups}, std::less());
    Wave& wave = waves.emplace_back(Wave{.jobs = std::vector<std::int64_t>(groups)});
    for (std::int64_t group = 0; group < groups; ++group) {
      wave.jobs[by_load[group]] = by_cost[first + group];
      loads[by_load[group]] += costs[by_cost[first + group]];
      const Range ranks =
          share_of(layout.ranks, group, layout.ranks_per_job ? most_groups : groups);
      wave.groups.push_back(with_distinct_gpus(ranks, layout));
    }
  }
  return waves;
}

}  // namespace hcnn

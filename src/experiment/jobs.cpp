#include "hcnn/experiment/jobs.hpp"

#include <algorithm>
#include <format>

namespace hcnn {
namespace {

struct Turn {
  std::int64_t job;
  std::unique_ptr<Communicator> group;
};

}  // namespace

std::vector<std::string> run_jobs(const std::vector<double>& costs, const RankLayout& layout,
                                  Communicator& world, Progress& progress, const RunJob& run) {
  std::vector<Wave> waves;
  together(world, [&] { waves = schedule(costs, layout); });
  if (!waves.empty() && waves.front().groups.size() > 1) {
    progress.say(std::format("{} jobs, {} at a time; progress is shown for those of rank 0",
                             costs.size(), waves.front().groups.size()));
  }

  // Splitting waits for the whole world, so all groups are made first.
  std::vector<Turn> turns;
  for (const Wave& wave : waves) {
    const auto mine = std::ranges::find_if(wave.groups, [&](Range ranks) {
      return ranks.begin <= world.rank() && world.rank() < ranks.end;
    });
    const std::int64_t index = mine - wave.groups.begin();
    auto group = world.split(static_cast<int>(index));
    if (mine != wave.groups.end()) turns.push_back({wave.jobs[index], std::move(group)});
  }
  std::vector<std::string> results(costs.size());
  for (Turn& turn : turns) results[turn.job] = run(turn.job, std::move(turn.group));

  for (const Wave& wave : waves) {
    for (std::int64_t index = 0; index < std::ssize(wave.groups); ++index) {
      std::string& result = results[wave.jobs[index]];
      const std::int64_t leader = wave.groups[index].begin;
      result = world.gather(world.rank() == leader ? result : "")[leader];
    }
  }
  return results;
}

}  // namespace hcnn

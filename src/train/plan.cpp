#include "hcnn/train/plan.hpp"

#include "hcnn/base/parallel.hpp"
#include "hcnn/base/random.hpp"

namespace hcnn {

Plan plan_epoch(std::span<const Sample> samples, int batch_size, JobSeed seed, int epoch,
                Shard shard) {
  const auto epoch_key = static_cast<std::uint64_t>(epoch);
  std::vector<Sample> order(samples.begin(), samples.end());
  Random(Purpose::shuffle, {seed.seed, seed.job, epoch_key}).shuffle(order);
  const std::uint64_t dropout_key =
      Random(Purpose::dropout, {seed.seed, seed.job, epoch_key}).next();

  Plan plan{.epoch = epoch, .steps = divide_up(std::ssize(order), batch_size)};
  plan.rows = divide_up(divide_up(std::ssize(order), plan.steps), shard.ranks);
  plan.table.resize(plan.steps * plan.line_size());
  for (std::int64_t step = 0; step < plan.steps; ++step) {
    const Range batch = share_of(std::ssize(order), step, plan.steps);
    const Range mine = share_of(batch.size(), shard.rank, shard.ranks);
    std::int64_t* const line = &plan.table[step * plan.line_size()];
    for (std::int64_t row = 0; row < plan.rows; ++row) {
      const bool live = row < mine.size();
      const Sample& sample = order[batch.begin + (live ? mine.begin + row : 0)];
      line[row] = sample.window;
      line[plan.rows + row] = live ? sample.label : kNoLabel;
      line[2 * plan.rows + row] =
          static_cast<std::int64_t>(scramble(dropout_key + sample.window) >> 32);
    }
    line[3 * plan.rows] = mine.size();
    line[3 * plan.rows + 1] = batch.size();
  }
  return plan;
}

}  // namespace hcnn

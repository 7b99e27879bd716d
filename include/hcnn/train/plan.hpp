// What one rank does in each step of an epoch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hcnn/train/settings.hpp"

namespace hcnn {

struct Sample {
  std::int64_t window = 0;
  std::int32_t label = 0;
};

// The label of a row that pads a shard.
inline constexpr std::int64_t kNoLabel = -1;

// Every step has `rows` rows, so that it can be one fixed program. A step's line of `table` holds
// the rows' windows, their labels, their random keys, the number of rows that are real, and the
// size of the whole group's batch.
struct Plan {
  int epoch = 1;
  std::int64_t steps = 0;
  std::int64_t rows = 0;
  std::vector<std::int64_t> table;

  [[nodiscard]] std::int64_t line_size() const { return 3 * rows + 2; }
};

struct Shard {
  int rank = 0;
  int ranks = 1;
};

// Shuffles the samples and cuts them into the fewest batches of at most `batch_size`. The batches
// are of even size: a tiny last one would upset batch norm just before validation. Nothing but the
// cut into shards depends on the ranks.
Plan plan_epoch(std::span<const Sample> samples, int batch_size, JobSeed seed, int epoch,
                Shard shard);

}  // namespace hcnn

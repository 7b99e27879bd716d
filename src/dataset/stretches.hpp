// Runs of 50-base stretches, keyed so that equal stretches on either strand get equal keys.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hcnn {

// Consecutive stretches of a record that have the same minimizer, from which the key is made.
struct Run {
  std::uint32_t key;
  std::int32_t record;
  std::uint32_t start;
  std::uint32_t stretches;
};

// A stretch, on the strand where it is lower, in the top 100 bits, and its holder in the rest.
using Holding = unsigned __int128;
inline constexpr int kHolderBits = 28;
inline constexpr int kRecordBits = 28;

// Replaces `runs` with those of one record.
void find_runs(std::string_view bases, std::int32_t record, std::vector<Run>& runs);

// One for each stretch of `bases`.
void append_holdings(std::string_view bases, std::int32_t holder, std::vector<Holding>& holdings);

}  // namespace hcnn

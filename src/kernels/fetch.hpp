// Asking for memory before it is needed.
#pragma once

#include <cstdint>

namespace hcnn::kernels {

inline constexpr std::int64_t kFloatsInLine = 16;

// Brings a line to the L2 cache. It may lie outside any array. GCC may drop calls that it does not
// inline, since they have no visible effect.
[[gnu::always_inline]] inline void fetch_line(const float* line) { __builtin_prefetch(line, 0, 2); }

}  // namespace hcnn::kernels

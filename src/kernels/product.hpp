// The matrix product that every dense convolution is made of.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hcnn::kernels {

// C[m][n] = the sum, over segments s and depth d, of A[rows[m] + s segment_step + d depth_step]
// times B[s depth + d][n]. Rows of A may overlap, so a convolution needs no unrolled copy.
struct Product {
  std::span<const std::int64_t> rows;
  std::int64_t segments = 1;
  std::int64_t segment_step = 0;
  std::int64_t depth = 0;
  std::int64_t depth_step = 1;
  std::int64_t columns = 0;            // of B and C: a multiple of kChannelBlock
  std::int64_t result_step = columns;  // from one row of C to the next
  bool accumulate = false;             // add to C
};

// Memory that the caller will use next, the most urgent first. A product works from the cache and
// leaves memory idle, so it fetches a line of this at each step, and cuts off what it has fetched.
using Upcoming = std::span<std::span<const float>>;

// On the calling thread.
void multiply(const Product& product, const float* a, const float* b, float* c,
              Upcoming upcoming = {});

// The offsets of a grid of rows: outer * outer_step + inner * inner_step.
inline std::vector<std::int64_t> grid_offsets(std::int64_t outers, std::int64_t outer_step,
                                              std::int64_t inners = 1,
                                              std::int64_t inner_step = 0) {
  std::vector<std::int64_t> offsets;
  for (std::int64_t outer = 0; outer < outers; ++outer) {
    for (std::int64_t inner = 0; inner < inners; ++inner)
      offsets.push_back(outer * outer_step + inner * inner_step);
  }
  return offsets;
}

}  // namespace hcnn::kernels

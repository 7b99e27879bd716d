// The right-hand matrix of large products, cut into panels of columns that each lie in one piece.
// Rows a power of two apart would otherwise crowd a few sets of the cache.
#pragma once

#include <algorithm>

#include "kernels/product.hpp"
#include "kernels/scratch.hpp"

namespace hcnn::kernels {

class Panels {
 public:
  Panels(const float* matrix, std::int64_t depth, std::int64_t columns)
      : depth_(depth), columns_(columns), values_(scratch(depth * columns)) {
    for (std::int64_t first = 0; first < columns; first += kWidth) {
      const std::int64_t width = std::min(kWidth, columns - first);
      for (std::int64_t row = 0; row < depth; ++row) {
        std::copy_n(matrix + row * columns + first, width, &values_[first * depth + row * width]);
      }
    }
  }

  // C = A times this matrix, with A's elements placed as in a Product.
  void multiply(std::span<const std::int64_t> rows, const float* a, float* c, Upcoming upcoming,
                std::int64_t depth_step = 1, bool accumulate = false) const {
    for (std::int64_t first = 0; first < columns_; first += kWidth) {
      kernels::multiply({.rows = rows,
                         .depth = depth_,
                         .depth_step = depth_step,
                         .columns = std::min(kWidth, columns_ - first),
                         .result_step = columns_,
                         .accumulate = accumulate},
                        a, &values_[first * depth_], c + first, upcoming);
    }
  }

 private:
  static constexpr std::int64_t kWidth = 48;

  std::int64_t depth_;
  std::int64_t columns_;
  Scratch values_;
};

}  // namespace hcnn::kernels

#include "kernels/product.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/product.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

constexpr bool kHas32Registers = kLanes == 16 || HWY_ARCH_ARM_A64;

struct Fetch {
  const float* from = nullptr;
  std::int64_t step = 0;
};

// Takes from `upcoming` what one tile can fetch in its `steps`.
HWY_INLINE Fetch next_fetch(Upcoming upcoming, std::int64_t steps) {
  for (std::span<const float>& left : upcoming) {
    if (std::ssize(left) < steps) continue;
    const Fetch fetch{left.data(), std::ssize(left) >= kFloatsInLine * steps
                                       ? kFloatsInLine
                                       : std::ssize(left) / steps};
    left = left.subspan(fetch.step * steps);
    return fetch;
  }
  return {};
}

// Rows x Vectors sums stay in registers. Past the last row, that row is computed again and dropped.
template <int Rows, int Vectors, bool Fetches>
void multiply_tile(const Product& product, std::int64_t first_row, const float* a, const float* b,
                   float* c, Fetch fetch) {
  const std::int64_t rows = std::min<std::int64_t>(Rows, std::ssize(product.rows) - first_row);
  const std::int64_t columns = product.columns;
  const std::int64_t depth_step = product.depth_step;
  const float* a_rows[Rows];
  Vector sums[Rows][Vectors];
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) {
    a_rows[r] = a + product.rows[first_row + std::min<std::int64_t>(r, rows - 1)];
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) sums[r][v] = splat(0);
  }
  for (std::int64_t segment = 0; segment < product.segments; ++segment) {
    std::int64_t at = segment * product.segment_step;
    for (const float* end = b + product.depth * columns; b != end; b += columns, at += depth_step) {
      if constexpr (Fetches) {
        fetch_line(fetch.from);
        fetch.from += fetch.step;
      }
      Vector b_row[Vectors];
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) b_row[v] = load(b + v * kLanes);
#pragma GCC unroll 8
      for (int r = 0; r < Rows; ++r) {
        const Vector factor = splat(a_rows[r][at]);
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(factor, b_row[v], sums[r][v]);
      }
    }
  }
  const bool accumulate = product.accumulate;
  const std::int64_t result_step = product.result_step;
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) {
    if (r >= rows) break;
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      float* const to = c + (first_row + r) * result_step + v * kLanes;
      store(accumulate ? hn::Add(sums[r][v], load(to)) : sums[r][v], to);
    }
  }
}

template <int Rows, int Vectors>
HWY_INLINE void multiply_rows(const Product& product, std::int64_t first_row, const float* a,
                              const float* b, float* c, Upcoming upcoming) {
  const Fetch fetch = next_fetch(upcoming, product.segments * product.depth);
  if (fetch.from == nullptr) {
    multiply_tile<Rows, Vectors, false>(product, first_row, a, b, c, fetch);
  } else {
    multiply_tile<Rows, Vectors, true>(product, first_row, a, b, c, fetch);
  }
}

// Does the columns from `column` on that fill whole tiles, and returns where it stopped.
template <int Rows, int Vectors>
std::int64_t multiply_columns(const Product& product, std::int64_t column, const float* a,
                              const float* b, float* c, Upcoming upcoming) {
  const std::int64_t rows = std::ssize(product.rows);
  for (; column + Vectors * kLanes <= product.columns; column += Vectors * kLanes) {
    std::int64_t row = 0;
    if constexpr (Rows == 6) {
      // Up to two tiles of four rows take what is left, so that an even count wastes nothing.
      for (; rows - row > 4 && rows - row != 7 && rows - row != 8; row += Rows)
        multiply_rows<Rows, Vectors>(product, row, a, b + column, c + column, upcoming);
    }
    constexpr int kRest = Rows == 6 ? 4 : Rows;
    for (; row < rows; row += kRest)
      multiply_rows<kRest, Vectors>(product, row, a, b + column, c + column, upcoming);
  }
  return column;
}

void multiply_all(const Product& product, const float* a, const float* b, float* c,
                  Upcoming upcoming) {
  std::int64_t column = 0;
  if (product.columns % (3 * kLanes) == 0)
    column = multiply_columns<kHas32Registers ? 8 : 4, 3>(product, column, a, b, c, upcoming);
  if constexpr (kHas32Registers)
    column = multiply_columns<4, 4>(product, column, a, b, c, upcoming);
  column = multiply_columns<kHas32Registers ? 8 : 6, 2>(product, column, a, b, c, upcoming);
  multiply_columns<8, 1>(product, column, a, b, c, upcoming);
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(multiply_all);

void multiply(const Product& product, const float* a, const float* b, float* c, Upcoming upcoming) {
  HWY_DYNAMIC_DISPATCH(multiply_all)(product, a, b, c, upcoming);
}

}  // namespace hcnn::kernels
#endif

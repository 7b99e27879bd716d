// A strided convolution of one-hot rows and the max pool after it, in one pass.
#include <algorithm>
#include <cmath>
#include <vector>

#include "hcnn/kernels/conv.hpp"
#include "kernels/scratch.hpp"
#include "kernels/word_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse_max.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

constexpr int kVectors = WordTable::kChannels / kLanes;

// Calls visit(rows, cells, place, channel) for each kVectors of the output. rows[i] is where the
// table has the word that begins under the pool's i-th tap, and `cells` is how many of the pool's
// cells exist.
template <class Visit>
HWY_INLINE void for_each_pool(const PooledConv& pooled, Range images, const Pixel* image,
                              const Visit& visit) {
  const ConvShape shape = pooled.shape;
  const WordTable table(pooled);
  const std::int64_t span = std::int64_t{pooled.stride} * pooled.cells;
  std::vector<int> rows(shape.width + shape.kernel_width);
  std::vector<int> padded(rows.size() + table.letters, shape.in);
  std::int64_t place = images.begin * pooled.out_width() * shape.out;
  for (std::int64_t n = images.begin; n < images.end; ++n) {
    std::copy_n(image + n * shape.width, shape.width, &padded[shape.left]);
    std::ranges::fill(rows, 0);
    auto worth = static_cast<int>(table.word_step);
    for (std::int64_t letter = 0; letter < table.letters; ++letter, worth *= shape.in + 1) {
      for (std::size_t x = 0; x < rows.size(); ++x) rows[x] += padded[x + letter] * worth;
    }
    for (std::int64_t x = 0; x < shape.width; x += span, place += shape.out) {
      const std::int64_t cells =
          x + span <= shape.width ? pooled.cells : divide_up(shape.width - x, pooled.stride);
      for (std::int64_t channel = 0; channel < shape.out; channel += WordTable::kChannels)
        visit(&rows[x], cells, place + channel, channel);
    }
  }
}

template <bool WithWinners>
void gather_largest(const PooledConv& pooled, Range images, const Pixel* image, const float* table,
                    float* output, float* winners) {
  const WordTable words(pooled);
  const std::int64_t stride = pooled.stride;
  const std::int64_t out = pooled.shape.out;
  for_each_pool(
      pooled, images, image,
      [=](const int* rows, std::int64_t cells, std::int64_t place, std::int64_t channel) HWY_ATTR {
        Vector best[kVectors];
        Vector winner[kVectors];
        for (int v = 0; v < kVectors; ++v) {
          best[v] = splat(-HUGE_VALF);
          winner[v] = splat(0);
        }
        for (std::int64_t cell = 0; cell < cells; ++cell, rows += stride) {
          Vector sums[kVectors];
          const float* const first = table + words.place(rows, 0) + channel;
          for (int v = 0; v < kVectors; ++v) sums[v] = load(first + v * kLanes);
          for (std::int64_t tap = 1; tap < words.taps; ++tap) {
            const float* const row = table + words.place(rows, tap) + channel;
            for (int v = 0; v < kVectors; ++v) sums[v] = hn::Add(sums[v], load(row + v * kLanes));
          }
          for (int v = 0; v < kVectors; ++v) {
            if constexpr (WithWinners) {
              const auto loses = hn::Le(sums[v], best[v]);  // which NaN does not
              best[v] = hn::IfThenElse(loses, best[v], sums[v]);
              winner[v] = hn::IfThenElse(loses, winner[v], splat(static_cast<float>(cell)));
            } else {
              best[v] = hn::Max(best[v], sums[v]);
            }
          }
        }
#pragma GCC unroll 8
        for (int v = 0; v < kVectors; ++v) {
          const std::int64_t left = out - channel - v * kLanes;
          if (left <= 0) break;
          store(best[v], output + place + v * kLanes, left);
          if constexpr (WithWinners) store(winner[v], winners + place + v * kLanes, left);
        }
      });
}

void gather_pools(const PooledConv& pooled, Range images, const Pixel* image, const float* table,
                  float* output, float* winners) {
  (winners != nullptr ? gather_largest<true> : gather_largest<false>)(pooled, images, image, table,
                                                                      output, winners);
}

void scatter_pools(const PooledConv& pooled, Range images, const Pixel* image, const float* winners,
                   const float* output_gradient, float* table) {
  const WordTable words(pooled);
  const std::int64_t stride = pooled.stride;
  const std::int64_t out = pooled.shape.out;
  for_each_pool(
      pooled, images, image,
      [=](const int* rows, std::int64_t cells, std::int64_t place, std::int64_t channel) HWY_ATTR {
        Vector gradient[kVectors];
        Vector winner[kVectors];
#pragma GCC unroll 8
        for (int v = 0; v < kVectors; ++v) {
          const std::int64_t left = out - channel - v * kLanes;
          gradient[v] = left > 0 ? load(output_gradient + place + v * kLanes, left) : splat(0);
          winner[v] = left > 0 ? load(winners + place + v * kLanes, left) : splat(0);
        }
        for (std::int64_t cell = 0; cell < cells; ++cell, rows += stride) {
          Vector shares[kVectors];
          for (int v = 0; v < kVectors; ++v)
            shares[v] =
                hn::IfThenElseZero(hn::Eq(winner[v], splat(static_cast<float>(cell))), gradient[v]);
          for (std::int64_t tap = 0; tap < words.taps; ++tap) {
            float* const row = table + words.place(rows, tap) + channel;
            for (int v = 0; v < kVectors; ++v)
              store(hn::Add(load(row + v * kLanes), shares[v]), row + v * kLanes);
          }
        }
      });
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {
HWY_EXPORT(gather_pools);
HWY_EXPORT(scatter_pools);

void gather_max(Cpu /*cpu*/, const PooledConv& pooled, const Pixel* image, const float* weights,
                float* output, float* winners) {
  const Scratch table = zeros(WordTable(pooled).size());
  WordTable(pooled).for_each_term([&](std::int64_t weight, std::int64_t row) {
    std::transform(weights + weight, weights + weight + pooled.shape.out, &table[row], &table[row],
                   std::plus());
  });
  parallel_parts(
      pooled.shape.batch, parts_for(pooled.shape.batch), [&](int /*part*/, Range images) {
        HWY_DYNAMIC_DISPATCH(gather_pools)(pooled, images, image, table.get(), output, winners);
      });
}

void scatter_max(Cpu /*cpu*/, const PooledConv& pooled, const Pixel* image, const float* winners,
                 const float* output_gradient, float* weight_gradient) {
  const Scratch table = sum_in_parts(pooled.shape.batch, parts_for(pooled.shape.batch),
                                     WordTable(pooled).size(), [&](Range images, float* sums) {
                                       HWY_DYNAMIC_DISPATCH(scatter_pools)(
                                           pooled, images, image, winners, output_gradient, sums);
                                     });
  std::fill_n(weight_gradient, pooled.shape.weights(), 0.0F);
  WordTable(pooled).for_each_term([&](std::int64_t weight, std::int64_t row) {
    float* const to = weight_gradient + weight;
    std::transform(to, to + pooled.shape.out, &table[row], to, std::plus());
  });
}

}  // namespace hcnn::kernels
#endif

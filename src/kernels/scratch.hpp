// Working memory for kernels.
#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <new>
#include <vector>

#include "hcnn/base/parallel.hpp"

namespace hcnn::kernels {

// Floats aligned to a cache line.
using Scratch = hwy::AlignedFreeUniquePtr<float[]>;

inline Scratch scratch(std::int64_t floats) {
  Scratch memory = hwy::AllocateAligned<float>(floats);
  if (!memory) throw std::bad_alloc();
  return memory;
}

inline Scratch zeros(std::int64_t floats) {
  Scratch memory = scratch(floats);
  std::fill_n(memory.get(), floats, 0.0F);
  return memory;
}

// Has each thread add its share of `items` into `size` zeros of its own, and returns the total.
inline Scratch sum_in_parts(std::int64_t items, std::int64_t size,
                            const std::function<void(Range, float*)>& add) {
  std::vector<Scratch> sums(parts_for(items));
  parallel_parts(items, static_cast<int>(sums.size()), [&](int part, Range range) {
    sums[part] = zeros(size);
    add(range, sums[part].get());
  });
  constexpr std::int64_t kGrain = 16384;
  parallel_parts(size, parts_for(size, kGrain), [&](int /*part*/, Range range) {
    for (std::size_t part = 1; part < sums.size(); ++part) {
      for (std::int64_t i = range.begin; i < range.end; ++i) sums[0][i] += sums[part][i];
    }
  });
  return std::move(sums[0]);
}

}  // namespace hcnn::kernels

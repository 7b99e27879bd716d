// Working memory for kernels.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "hcnn/base/parallel.hpp"
#include "hcnn/kernels/memory.hpp"

namespace hcnn::kernels {

struct ReturnMemory {
  void operator()(float* memory) const { return_memory(memory); }
};
using Scratch = std::unique_ptr<float[], ReturnMemory>;

inline Scratch scratch(std::int64_t floats) {
  return Scratch(static_cast<float*>(take_memory(floats * sizeof(float))));
}

inline Scratch zeros(std::int64_t floats) {
  Scratch memory = scratch(floats);
  std::fill_n(memory.get(), floats, 0.0F);
  return memory;
}

// Has each part of `items` added into `size` zeros of its own, and returns the total.
inline Scratch sum_in_parts(std::int64_t items, int parts, std::int64_t size,
                            const std::function<void(Range, float*)>& add) {
  std::vector<Scratch> sums(parts);
  parallel_parts(items, parts, [&](int part, Range range) {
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

// How the CUDA kernels are written, so that a CPU can run them too.
//
// A kernel is a struct with a `Shared` type, which is a block's shared memory, and a function
// run(block, shared). `block.index` numbers the block, and block.each(work) has each of its
// kThreads threads call work(thread), then waits for them all. A Grid has launch(blocks, kernel)
// and workspace<T>(count). cuda.cu holds the Grid of a GPU; the tests hold one that loops.
//
// No kernel uses atomics, so each gives the same bits every time.
#pragma once

#include <cstdint>

#include "hcnn/base/portable.hpp"

namespace hcnn::kernels::grid {

inline constexpr int kThreads = 256;

struct NoShared {};

// Neighbouring channels, moved by one instruction.
template <int Width>
struct alignas(Width * sizeof(float)) Pack {
  float at[Width];

  HCNN_HOST_DEVICE static Pack load(const float* from) {
    return *reinterpret_cast<const Pack*>(from);
  }
  HCNN_HOST_DEVICE void store(float* to) const { *reinterpret_cast<Pack*>(to) = *this; }

  HCNN_HOST_DEVICE void operator+=(const Pack& other) {
    for (int i = 0; i < Width; ++i) at[i] += other.at[i];
  }
  HCNN_HOST_DEVICE Pack operator*(float factor) const {
    Pack product = *this;
    for (int i = 0; i < Width; ++i) product.at[i] *= factor;
    return product;
  }
};

// Calls use.operator()<Width>() with 4 if the channels and the arrays allow it, and else with 1.
template <class Use, class... Arrays>
void with_widest_pack(int channels, const Use& use, const Arrays*... arrays) {
  if (channels % 4 == 0 &&
      ((reinterpret_cast<std::uintptr_t>(arrays) % sizeof(Pack<4>) == 0) && ...)) {
    use.template operator()<4>();
  } else {
    use.template operator()<1>();
  }
}

// The kernel that calls item(i) for each i below `count`.
template <class Item>
struct ForEach {
  using Shared = NoShared;
  std::int64_t count;
  Item item;

  template <class Block>
  HCNN_HOST_DEVICE void run(const Block& block, Shared& /*shared*/) const {
    block.each([&](int thread) {
      const std::int64_t i = block.index * kThreads + thread;
      if (i < count) item(i);
    });
  }
};

template <class Grid, class Item>
void for_each(const Grid& grid, std::int64_t count, const Item& item) {
  grid.launch(divide_up(count, kThreads), ForEach<Item>{count, item});
}

}  // namespace hcnn::kernels::grid

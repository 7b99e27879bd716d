// The first convolution and its weight gradient, for a grid of threads.
#pragma once

#include <algorithm>

#include "hcnn/kernels/conv.hpp"
#include "kernels/grid/grid.hpp"

namespace hcnn::kernels::grid {

// An item is one pack of one output pixel. The weights stay in the second-level cache.
template <int Width>
struct Gather {
  ConvShape shape;
  const Pixel* image;
  const float* weights;
  float* output;

  HCNN_HOST_DEVICE void operator()(std::int64_t item) const {
    const std::int64_t pixel = item * Width / shape.out;
    const auto channel = static_cast<int>(item * Width - pixel * shape.out);
    const auto place = static_cast<int>(pixel % shape.pixels());
    const int y = place / shape.width;
    const int x = place % shape.width;
    Pack<Width> sum{};
    for (int ky = 0; ky < shape.kernel_height; ++ky) {
      for (int kx = 0; kx < shape.kernel_width; ++kx) {
        const int down = ky - shape.top;
        const int across = kx - shape.left;
        const int kmer = shape.holds(y + down, x + across)
                             ? image[pixel + (down * shape.width + across)]
                             : shape.in;
        if (kmer == shape.in) continue;
        sum += Pack<Width>::load(weights + shape.weight_row(ky * shape.kernel_width + kx, kmer) +
                                 channel);
      }
    }
    sum.store(output + item * Width);
  }
};

// A block owns one k-mer's weights for one part of the batch. A tile of pixels at a time, it lists
// those that hold its k-mer, and each thread then adds their gradients to its own weights.
template <int Width>
struct Scatter {
  static constexpr int kPixelsAThread = 16;
  static constexpr int kTile = kThreads * kPixelsAThread;
  static constexpr int kThreadsInTeam = 16;

  struct Match {
    std::int16_t offset;  // in the tile
    std::int16_t y;
    std::int16_t x;
  };

  struct Shared {
    int found[kThreads];
    int found_by_team[kThreads / kThreadsInTeam];
    int total;
    Match matches[kTile];
  };

  ConvShape shape;
  const Pixel* image;
  const float* output_gradient;
  int parts;
  float* partial;  // [parts][weights]

  template <class Block>
  HCNN_HOST_DEVICE void run(const Block& block, Shared& shared) const {
    const auto kmer = static_cast<int>(block.index % shape.in);
    const std::int64_t part = block.index / shape.in;
    for (std::int64_t tile = part; tile * kTile < shape.batch * shape.pixels(); tile += parts) {
      list_matches(block, tile * kTile, kmer, shared);
      block.each([&](int thread) {
        for (int item = thread * Width; item < shape.taps() * shape.out; item += kThreads * Width) {
          const int tap = item / shape.out;
          const int channel = item % shape.out;
          float* const to =
              partial + part * shape.weights() + shape.weight_row(tap, kmer) + channel;
          Pack<Width> sum =
              sum_matches(shared, output_gradient + tile * kTile * shape.out + channel, tap);
          if (tile != part) sum += Pack<Width>::load(to);
          sum.store(to);
        }
      });
    }
  }

  template <class Visit>
  HCNN_HOST_DEVICE void for_matches_of(int thread, std::int64_t first, int kmer,
                                       const Visit& visit) const {
    for (int offset = thread; offset < kTile; offset += kThreads) {
      if (first + offset < shape.batch * shape.pixels() && image[first + offset] == kmer)
        visit(offset);
    }
  }

  // Threads count their matches, and then know where in the list to put them.
  template <class Block>
  HCNN_HOST_DEVICE void list_matches(const Block& block, std::int64_t first, int kmer,
                                     Shared& shared) const {
    block.each([&](int thread) {
      int found = 0;
      for_matches_of(thread, first, kmer, [&](int /*offset*/) { ++found; });
      shared.found[thread] = found;
    });
    block.each([&](int team) {
      if (team >= kThreads / kThreadsInTeam) return;
      int found = 0;
      for (int i = 0; i < kThreadsInTeam; ++i) found += shared.found[team * kThreadsInTeam + i];
      shared.found_by_team[team] = found;
    });
    block.each([&](int thread) {
      int slot = 0;
      for (int team = 0; team < thread / kThreadsInTeam; ++team) slot += shared.found_by_team[team];
      for (int other = thread - thread % kThreadsInTeam; other < thread; ++other)
        slot += shared.found[other];
      for_matches_of(thread, first, kmer, [&](int offset) {
        const auto place = static_cast<int>((first + offset) % shape.pixels());
        shared.matches[slot++] = {static_cast<std::int16_t>(offset),
                                  static_cast<std::int16_t>(place / shape.width),
                                  static_cast<std::int16_t>(place % shape.width)};
      });
      if (thread == kThreads - 1) shared.total = slot;
    });
  }

  // The gradients of the outputs that saw a match through `tap`.
  HCNN_HOST_DEVICE Pack<Width> sum_matches(const Shared& shared, const float* tile_gradient,
                                           int tap) const {
    const int down = shape.top - tap / shape.kernel_width;
    const int across = shape.left - tap % shape.kernel_width;
    Pack<Width> sum{};
    for (int i = 0; i < shared.total; ++i) {
      const Match match = shared.matches[i];
      if (!shape.holds(match.y + down, match.x + across)) continue;
      const std::int64_t pixel = match.offset + down * shape.width + across;
      sum += Pack<Width>::load(tile_gradient + pixel * shape.out);
    }
    return sum;
  }
};

struct AddParts {
  const float* partial;
  int parts;
  std::int64_t size;
  float* total;

  HCNN_HOST_DEVICE void operator()(std::int64_t i) const {
    float sum = 0;
    for (int part = 0; part < parts; ++part) sum += partial[part * size + i];
    total[i] = sum;
  }
};

template <class Grid>
void gather(const Grid& grid, const ConvShape& shape, const Pixel* image, const float* weights,
            float* output) {
  const auto launch = [&]<int Width>() {
    for_each(grid, shape.batch * shape.pixels() * shape.out / Width,
             Gather<Width>{shape, image, weights, output});
  };
  with_widest_pack(shape.out, launch, weights, output);
}

template <class Grid>
void scatter(const Grid& grid, const ConvShape& shape, const Pixel* image,
             const float* output_gradient, float* weight_gradient) {
  constexpr int kBlocksWanted = 1024;
  const std::int64_t tiles = divide_up(shape.batch * shape.pixels(), Scatter<1>::kTile);
  const auto parts = static_cast<int>(std::clamp<std::int64_t>(kBlocksWanted / shape.in, 1, tiles));
  float* const partial =
      parts == 1 ? weight_gradient : grid.template workspace<float>(parts * shape.weights());
  const auto launch = [&]<int Width>() {
    grid.launch(std::int64_t{parts} * shape.in,
                Scatter<Width>{shape, image, output_gradient, parts, partial});
  };
  with_widest_pack(shape.out, launch, output_gradient, partial);
  if (parts > 1)
    for_each(grid, shape.weights(), AddParts{partial, parts, shape.weights(), weight_gradient});
}

}  // namespace hcnn::kernels::grid

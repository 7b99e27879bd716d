// Walking a [pixels][channels] array so that each thread keeps to one pack of channels.
#pragma once

#include <algorithm>

#include "kernels/grid/grid.hpp"

namespace hcnn::kernels::grid {

// A block is `rows` x `columns` threads, a column being a pack. Blocks are `parts` x `spans`: a
// span is a block's width of channels, and the parts take turns at the pixels.
template <int Width>
struct Columns {
  Columns(std::int64_t pixels, int channel_count)
      : channels(channel_count),
        columns(std::min(channels / Width, kThreads)),
        rows(kThreads / columns),
        spans(divide_up(channels / Width, columns)),
        parts(static_cast<int>(std::min<std::int64_t>(divide_up(pixels, 4 * rows), kMostParts))) {}

  static constexpr int kMostParts = 1024;

  [[nodiscard]] std::int64_t blocks() const { return std::int64_t{parts} * spans; }
  [[nodiscard]] HCNN_HOST_DEVICE int first_channel(std::int64_t block) const {
    return static_cast<int>(block % spans) * columns * Width;
  }

  // Calls visit(index in the array, channel in the span) for a thread's packs in the first
  // `pixels`.
  template <class Visit>
  HCNN_HOST_DEVICE void walk(std::int64_t block, int thread, std::int64_t pixels,
                             const Visit& visit) const {
    const int in_span = thread % columns * Width;
    const int channel = first_channel(block) + in_span;
    if (thread >= rows * columns || channel >= channels) return;
    for (std::int64_t pixel = block / spans * rows + thread / columns; pixel < pixels;
         pixel += std::int64_t{parts} * rows) {
      visit(pixel * channels + channel, in_span);
    }
  }

  // Shares a span's channels among the block's threads, as visit(channel, channel in the span).
  template <class Visit>
  HCNN_HOST_DEVICE void each_channel(std::int64_t block, int thread, const Visit& visit) const {
    for (int i = thread; i < columns * Width && first_channel(block) + i < channels;
         i += kThreads) {
      visit(first_channel(block) + i, i);
    }
  }

  int channels;
  int columns;
  int rows;
  int spans;
  int parts;
};

// Adds up the first `rows` x `columns` of `values` by column, into the first row.
template <class Block, class Value>
HCNN_HOST_DEVICE void fold_rows(const Block& block, int rows, int columns, Value* values) {
  while (rows > 1) {
    const int kept = divide_up(rows, 2);
    block.each([&](int thread) {
      if (thread < (rows - kept) * columns) values[thread] += values[thread + kept * columns];
    });
    rows = kept;
  }
}

}  // namespace hcnn::kernels::grid

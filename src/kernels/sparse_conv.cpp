// The convolution of one-hot images. Work is cut into slices of kChannelBlock output channels: a
// slice's weights then fit the second-level cache, and a thread that has its own needs no locks.
#include <algorithm>
#include <numeric>
#include <vector>

#include "hcnn/kernels/conv.hpp"
#include "kernels/product.hpp"
#include "kernels/scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse_conv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

constexpr int kVectors = kChannelBlock / kLanes;
constexpr int kRun = kVectors == 1 ? 8 : 8 / kVectors;  // pixels whose sums stay in registers

// `table` is a slice's weights as [in + 1][taps][kChannelBlock], the last k-mer's being zeros.
void gather_slice(const ConvShape& shape, Range images, int first_channel, const Pixel* image,
                  const float* table, const float* map, float* output) {
  const std::int64_t channels = std::min(kChannelBlock, shape.out - first_channel);
  const std::int64_t kmer_step = std::int64_t{shape.taps()} * kChannelBlock;
  const std::int64_t pitch = divide_up(shape.width, kRun) * kRun + shape.kernel_width - 1;
  std::vector<const float*> kmers(shape.height * pitch, table + shape.in * kmer_step);
  for (std::int64_t n = images.begin; n < images.end; ++n) {
    for (std::int64_t y = 0; y < shape.height; ++y) {
      for (std::int64_t x = 0; x < shape.width; ++x) {
        kmers[y * pitch + shape.left + x] =
            table + image[(n * shape.height + y) * shape.width + x] * kmer_step;
      }
    }
    for (int y = 0; y < shape.height; ++y) {
      const int first_ky = std::max(0, shape.top - y);
      const int end_ky = std::min(shape.kernel_height, shape.height + shape.top - y);
      for (int x = 0; x < shape.width; x += kRun) {
        Vector sums[kRun * kVectors];
        for (Vector& sum : sums) sum = splat(0);
        for (std::int64_t ky = first_ky; ky < end_ky; ++ky) {
          const float* const* row = &kmers[(y + ky - shape.top) * pitch + x];
          for (std::int64_t kx = 0; kx < shape.kernel_width; ++kx) {
            const std::int64_t tap = (ky * shape.kernel_width + kx) * kChannelBlock;
#pragma GCC unroll 8
            for (int i = 0; i < kRun * kVectors; ++i) {
              sums[i] =
                  hn::Add(sums[i], load(row[kx + i / kVectors] + tap + i % kVectors * kLanes));
            }
          }
        }
        float* const to =
            output + ((n * shape.height + y) * shape.width + x) * shape.out + first_channel;
#pragma GCC unroll 8
        for (int i = 0; i < kRun * kVectors; ++i) {
          const std::int64_t pixel = i / kVectors;
          const std::int64_t lane = i % kVectors * kLanes;
          if (x + pixel >= shape.width || lane >= channels) continue;
          if (map != nullptr) {
            const float* const factors = map + first_channel + lane;
            sums[i] = hn::MulAdd(sums[i], load(factors, channels - lane),
                                 load(factors + shape.out, channels - lane));
          }
          store(sums[i], to + pixel * shape.out + lane, channels - lane);
        }
      }
    }
  }
}

// Adds to `table`, laid out as above but with its taps in reverse: each row of taps then takes a
// run of neighbouring gradients as it lies in memory.
void scatter_slice(const ConvShape& shape, Range images, int first_channel, const Pixel* image,
                   const float* output_gradient, float* table) {
  const std::int64_t channels = std::min(kChannelBlock, shape.out - first_channel);
  const std::int64_t run = std::int64_t{shape.kernel_width} * kChannelBlock;
  const std::int64_t pitch = std::int64_t{shape.width + shape.kernel_width - 1} * kChannelBlock;
  const ConvShape back = shape.transposed();
  const Scratch gradients = zeros(shape.height * pitch);
  for (std::int64_t n = images.begin; n < images.end; ++n) {
    const float* from = output_gradient + n * shape.pixels() * shape.out + first_channel;
    for (std::int64_t y = 0; y < shape.height; ++y) {
      for (std::int64_t x = 0; x < shape.width; ++x, from += shape.out) {
        for (std::int64_t lane = 0; lane < channels; lane += kLanes) {
          store(load(from + lane, channels - lane),
                &gradients[y * pitch + (back.left + x) * kChannelBlock + lane]);
        }
      }
    }
    for (int y = 0; y < back.height; ++y) {
      const std::int64_t first_ky = std::max(0, back.top - y);
      const std::int64_t end_ky = std::min(back.kernel_height, back.height + back.top - y);
      for (std::int64_t x = 0; x < back.width; ++x) {
        const std::int64_t kmer = image[(n * back.height + y) * back.width + x];
        if (kmer == back.out) continue;
        float* to = table + (kmer * back.kernel_height + first_ky) * run;
        const float* row = &gradients[(y + first_ky - back.top) * pitch + x * kChannelBlock];
        for (std::int64_t ky = first_ky; ky < end_ky; ++ky, to += run, row += pitch) {
#pragma GCC unroll 4
          for (std::int64_t i = 0; i < run; i += kLanes)
            store(hn::Add(load(to + i), load(row + i)), to + i);
        }
      }
    }
  }
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {
namespace {

// Slices, and shares of the batch as well where that gives every thread the same work.
struct Tasks {
  std::int64_t slices;
  std::int64_t shares;
  std::int64_t table_size;
};

Tasks tasks_of(const ConvShape& shape) {
  const int slices = divide_up(shape.out, kChannelBlock);
  const int shares = thread_count() / std::gcd(slices, thread_count());
  return {slices, std::min<std::int64_t>(shares, shape.batch),
          std::int64_t{shape.in + 1} * shape.taps() * kChannelBlock};
}

// Calls visit(k-mer, tap, place in the weights, channels) for each row of a slice's weights.
template <class Visit>
void for_each_row(const ConvShape& shape, int first_channel, const Visit& visit) {
  const int channels = std::min(kChannelBlock, shape.out - first_channel);
  for (std::int64_t tap = 0; tap < shape.taps(); ++tap) {
    for (std::int64_t kmer = 0; kmer < shape.in; ++kmer) {
      visit(kmer, tap, shape.weight_row(tap, kmer) + first_channel, channels);
    }
  }
}

}  // namespace

HWY_EXPORT(gather_slice);
HWY_EXPORT(scatter_slice);

void gather(Cpu /*cpu*/, const ConvShape& shape, const Pixel* image, const float* weights,
            float* output, const float* map) {
  const Tasks tasks = tasks_of(shape);
  parallel_for(tasks.slices * tasks.shares, [&](std::int64_t task) {
    const auto first_channel = static_cast<int>(task / tasks.shares * kChannelBlock);
    const Scratch table = zeros(tasks.table_size);
    for_each_row(shape, first_channel,
                 [&](std::int64_t kmer, std::int64_t tap, std::int64_t place, int channels) {
                   std::copy_n(weights + place, channels,
                               &table[(kmer * shape.taps() + tap) * kChannelBlock]);
                 });
    const Range images = share_of(shape.batch, task % tasks.shares, tasks.shares);
    HWY_DYNAMIC_DISPATCH(gather_slice)(shape, images, first_channel, image, table.get(), map,
                                       output);
  });
}

void scatter(Cpu /*cpu*/, const ConvShape& shape, const Pixel* image, const float* output_gradient,
             float* weight_gradient) {
  const Tasks tasks = tasks_of(shape);
  std::vector<Scratch> tables(tasks.slices * tasks.shares);
  parallel_for(std::ssize(tables), [&](std::int64_t task) {
    const auto first_channel = static_cast<int>(task / tasks.shares * kChannelBlock);
    tables[task] = zeros(tasks.table_size);
    const Range images = share_of(shape.batch, task % tasks.shares, tasks.shares);
    HWY_DYNAMIC_DISPATCH(scatter_slice)(shape, images, first_channel, image, output_gradient,
                                        tables[task].get());
  });
  parallel_for(tasks.slices, [&](std::int64_t slice) {
    const auto shares = std::span(tables).subspan(slice * tasks.shares, tasks.shares);
    for_each_row(shape, static_cast<int>(slice * kChannelBlock),
                 [&](std::int64_t kmer, std::int64_t tap, std::int64_t place, int channels) {
                   const std::int64_t row = ((kmer + 1) * shape.taps() - 1 - tap) * kChannelBlock;
                   std::copy_n(&shares.front()[row], channels, weight_gradient + place);
                   for (const Scratch& table : shares.subspan(1)) {
                     for (int i = 0; i < channels; ++i)
                       weight_gradient[place + i] += table[row + i];
                   }
                 });
  });
}

}  // namespace hcnn::kernels
#endif

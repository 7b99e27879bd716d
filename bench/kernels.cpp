// The share of one core's measured peak that each main kernel reaches, on the shapes of HCNN on H3.
#include <algorithm>
#include <format>
#include <functional>
#include <iostream>

#include "hcnn/base/random.hpp"
#include "hcnn/base/stopwatch.hpp"
#include "hcnn/kernels/conv.hpp"
#include "hcnn/kernels/norm.hpp"
#include "kernels/scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kChains = kLanes == 16 ? 24 : 12;

// Each leaves its result in `values`, so that it is not optimised away.
void multiply_adds(std::int64_t count, float* values) {
  const Vector factor = load(values + kChains * kLanes);
  Vector sums[kChains];
  for (std::int64_t i = 0; i < kChains; ++i) sums[i] = load(values + i * kLanes);
  for (std::int64_t done = 0; done < count; done += kChains * kLanes) {
#pragma GCC unroll 24
    for (Vector& sum : sums) sum = hn::MulAdd(factor, factor, sum);
  }
  for (std::int64_t i = 0; i < kChains; ++i) store(sums[i], values + i * kLanes);
}

void read_through(std::int64_t count, float* values) {
  Vector sums[kChains];
  for (Vector& sum : sums) sum = splat(0);
  for (std::int64_t at = 0; at + kChains * kLanes <= count; at += kChains * kLanes) {
#pragma GCC unroll 24
    for (std::int64_t i = 0; i < kChains; ++i)
      sums[i] = hn::Add(sums[i], load(values + at + i * kLanes));
  }
  for (std::int64_t i = 0; i < kChains; ++i) store(sums[i], values + i * kLanes);
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(multiply_adds);
HWY_EXPORT(read_through);

namespace {

constexpr std::int64_t kBatch = 300;
constexpr std::int64_t kValues = kBatch * 16 * 32 * 64;

double best_seconds(const std::function<void()>& work) {
  double best = HUGE_VAL;
  for (const Stopwatch all; all.seconds() < 0.05;) {
    const Stopwatch one;
    work();
    best = std::min(best, one.seconds());
  }
  return best;
}

// A loop that does nothing but multiply-adds, or reads of floats.
struct Peak {
  std::string name;
  std::int64_t count;
  std::function<void(std::int64_t)> loop;
  double rate = 0;  // the best so far

  void measure() {
    rate = std::max(rate, static_cast<double>(count) / best_seconds([&] { loop(count); }));
  }
};

// The peak is measured by turns with the kernel, since a shared core's speed drifts.
void show(std::string_view name, std::int64_t work, Peak& peak,
          const std::function<void()>& kernel) {
  double seconds = HUGE_VAL;
  for (int turn = 0; turn < 8; ++turn) {
    peak.measure();
    seconds = std::min(seconds, best_seconds(kernel));
  }
  std::cout << std::format("{:<44} {:>7.2f} ms {:>4.0f}% of {}\n", name, 1e3 * seconds,
                           100 * static_cast<double>(work) / seconds / peak.rate, peak.name);
}

Scratch noise(std::int64_t size) {
  Random random(Purpose::simulation, {});
  Scratch values = scratch(size);
  std::generate_n(values.get(), size, [&] { return static_cast<float>(random.uniform() - 0.5); });
  return values;
}

struct Arrays {
  Scratch x = noise(kValues), y = noise(kValues), z = noise(kValues), weights = noise(kValues);
};

void time_convolutions(const Arrays& arrays, Peak& arithmetic, Peak& cache) {
  Random random(Purpose::simulation, {});
  std::vector<Pixel> image(kBatch * 512);
  for (Pixel& pixel : image) pixel = static_cast<Pixel>(random.below(256));
  for (const int side : {7, 11}) {
    const ConvShape shape{kBatch, 16, 32, 256, 64, side, side};
    const std::int64_t rows_inside = 16 * side - side / 2 * (side / 2 + 1);
    const std::int64_t adds = kValues / 16 * rows_inside * side;
    show(side == 7 ? "conv 1, gather" : "convs 1 and 2 as one 11 x 11 gather (unused)", adds, cache,
         [&] { gather(Cpu{}, shape, image.data(), arrays.weights.get(), arrays.y.get()); });
    if (side == 7)
      show("conv 1, scatter", 2 * adds, cache,
           [&] { scatter(Cpu{}, shape, image.data(), arrays.x.get(), arrays.z.get()); });
  }
  struct Case {
    const char* name;
    ConvShape shape;
    std::int64_t products;  // for a pixel and a pair of channels, in thirds, less rows of padding
  };
  for (const Case& one : {Case{"conv 2, Winograd", {kBatch, 16, 32, 64, 64, 5, 5}, 12},
                          Case{"conv 2 of seq-HCNN, Winograd", {kBatch, 1, 497, 64, 64, 1, 25}, 16},
                          Case{"8 x 8 from 64 channels to 4", {kBatch, 8, 16, 64, 4, 8, 8}, 144},
                          Case{"4 x 4 from 4 channels to 32", {kBatch, 8, 16, 4, 32, 4, 4}, 42}}) {
    const ConvShape& shape = one.shape;
    const std::int64_t products = kBatch * shape.pixels() * shape.in * shape.out * one.products / 3;
    show(one.name, products, arithmetic,
         [&] { convolve(Cpu{}, shape, arrays.x.get(), arrays.weights.get(), arrays.y.get()); });
    show("  its weights' gradient", products, arithmetic, [&] {
      convolve_weight_gradient(Cpu{}, shape.out % kChannelBlock == 0 ? shape : shape.transposed(),
                               arrays.x.get(), arrays.y.get(), arrays.z.get());
    });
  }
}

void time_norms(const Arrays& arrays, Peak& memory) {
  std::vector<double> forward_sums(129), sums(128);
  const Scratch small = zeros(256);
  const PoolShape pool{kBatch, 16, 32, 64, 2, 2};
  for (const bool pooled : {false, true}) {
    const Norm norm{kBatch,
                    512,
                    64,
                    pooled ? Activation::elu : Activation::none,
                    &kBatch,
                    arrays.weights.get(),
                    arrays.weights.get(),
                    small.get(),
                    &small[64],
                    pooled ? &pool : nullptr};
    const NormForward forward{arrays.x.get(), nullptr, forward_sums.data(), arrays.y.get()};
    const NormBackward backward{arrays.x.get(), nullptr,     arrays.y.get(), forward_sums.data(),
                                sums.data(),    &small[128], &small[192],    arrays.z.get()};
    show(pooled ? "batch norm 2 with ELU and the pool" : "batch norm 1",
         pooled ? kValues * 9 / 4 : kValues * 3, memory, [&] {
           norm_sums(Cpu{}, norm, forward);
           norm_apply(Cpu{}, norm, forward);
         });
    show("  its gradient", pooled ? kValues * 7 / 2 : kValues * 5, memory, [&] {
      norm_gradient_sums(Cpu{}, norm, backward);
      norm_gradient_apply(Cpu{}, norm, backward);
    });
  }
}

void time_kernels() {
  set_thread_count(1);
  limit_instruction_set();
  const Scratch values = zeros(4 * kValues);
  // A pointer taken before Highway's first dispatch would ask for the CPU's features at each call.
  const auto add = [&](std::int64_t count) {
    HWY_DYNAMIC_DISPATCH(multiply_adds)(count, values.get());
  };
  const auto read = [&](std::int64_t count) {
    HWY_DYNAMIC_DISPATCH(read_through)(count, values.get());
  };
  Peak arithmetic{"arithmetic", kValues, add};
  Peak cache{"L2 reads", 1 << 16, read};
  Peak memory{"memory reads", 4 * kValues, read};
  const Arrays arrays;
  time_convolutions(arrays, arithmetic, cache);
  time_norms(arrays, memory);
  std::cout << std::format(
      "One core with {}: {:.0f} GFLOP/s; it reads {:.0f} GB/s from L2 and {:.0f} from memory\n",
      instruction_set(), 2e-9 * arithmetic.rate, 4e-9 * cache.rate, 4e-9 * memory.rate);
}

}  // namespace
}  // namespace hcnn::kernels

int main() {
  try {
    hcnn::kernels::time_kernels();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
#endif

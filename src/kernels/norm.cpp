// Batch norm on the CPU. The batch is one flat array, in which the channels and the lanes of a
// vector fall into step every `period` floats, so any number of channels fills every lane.
#include "hcnn/kernels/norm.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <vector>

#include "hcnn/base/parallel.hpp"
#include "kernels/norm_math.hpp"
#include "kernels/pool_range.hpp"
#include "kernels/scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/norm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

// Calls work(activation) with a constant, so that the loops in it do not ask which it is.
template <class Work>
HWY_INLINE void for_constant(Activation activation, const Work& work) {
  using enum Activation;
  if (activation == elu) work(std::integral_constant<Activation, elu>());
  if (activation == relu) work(std::integral_constant<Activation, relu>());
  if (activation == leaky_relu) work(std::integral_constant<Activation, leaky_relu>());
  if (activation == none) work(std::integral_constant<Activation, none>());
}

// Calls visit(at, left, phase) for each vector. In whole periods `left` is a constant too.
template <class Visit>
HWY_INLINE void for_each_vector(Range range, std::int64_t period, const Visit& visit) {
  std::int64_t start = range.begin;
  for (; start + period <= range.end; start += period) {
    for (std::int64_t phase = 0; phase < period; phase += kLanes)
      visit(start + phase, kLanes, phase);
  }
  for (std::int64_t at = start; at < range.end; at += kLanes) visit(at, range.end - at, at - start);
}

// Asks early for a later part of an array. The processor's own fetching falls behind where there is
// much work between reads.
HWY_INLINE void fetch_after(const float* place) {
  constexpr std::int64_t kFloatsAhead = 4096;
  fetch_line(place + kFloatsAhead);
}

HWY_INLINE Vector stream(const float* from, std::int64_t left) {
  fetch_after(from);
  return load(from, left);
}

HWY_INLINE Vector activate(Activation activation, Vector x) {
  if (activation == Activation::none) return x;
  if (activation == Activation::relu) return rectify(x);
  const Vector negative = activation == Activation::elu
                              ? hn::Sub(exponential(hn::Max(x, splat(-kLargestExponent))), splat(1))
                              : hn::Mul(x, splat(negative_slope(activation)));
  return hn::IfThenElse(hn::Lt(x, splat(0)), negative, x);
}

// The gradient inside the activation, whose slope follows from its output.
HWY_INLINE Vector inner_gradient(Activation activation, const NormBackward& pass, std::int64_t at,
                                 std::int64_t left) {
  const Vector gradient = stream(pass.y_gradient + at, left);
  if (activation == Activation::none) return gradient;
  const Vector y = stream(pass.y + at, left);
  if (activation == Activation::elu) return hn::MulAdd(gradient, hn::Min(y, splat(0)), gradient);
  if (activation == Activation::relu) return hn::IfThenElseZero(hn::Gt(y, splat(0)), gradient);
  return hn::IfThenElse(hn::Gt(y, splat(0)), gradient,
                        hn::Mul(gradient, splat(negative_slope(activation))));
}

// Adds terms(at, left, phase, first, second) over `range` to `totals`, [2][period]. Short runs are
// summed in float and their sums in double.
template <class Terms>
HWY_INLINE void add_up(Range range, std::int64_t period, double* totals, const Terms& terms) {
  constexpr std::int64_t kPeriodsInRun = 64;
  std::vector<float> run(2 * period);
  for (std::int64_t start = range.begin; start < range.end; start += kPeriodsInRun * period) {
    const std::int64_t end = std::min(range.end, start + kPeriodsInRun * period);
    for (std::int64_t phase = 0; phase < period; phase += kLanes) {
      Vector first = splat(0);
      Vector second = splat(0);
      std::int64_t at = start + phase;
      for (; at + kLanes <= end; at += period) terms(at, kLanes, phase, first, second);
      if (at < end) terms(at, end - at, phase, first, second);
      store(first, &run[phase]);
      store(second, &run[period + phase]);
    }
    for (std::int64_t i = 0; i < 2 * period; ++i) totals[i] += run[i];
  }
}

void forward_sums(const float* x, Range range, std::int64_t period, double* totals) {
  add_up(range, period, totals,
         [&](std::int64_t at, std::int64_t left, std::int64_t /*phase*/, Vector& sum,
             Vector& squares) HWY_ATTR {
           const Vector value = stream(x + at, left);
           sum = hn::Add(sum, value);
           squares = hn::MulAdd(value, value, squares);
         });
}

void backward_sums(Activation activation, const NormBackward pass, const float* means, Range range,
                   std::int64_t period, double* totals) {
  for_constant(activation, [=](auto constant) HWY_ATTR {
    add_up(range, period, totals,
           [=](std::int64_t at, std::int64_t left, std::int64_t phase, Vector& sum,
               Vector& products) HWY_ATTR {
             const Vector gradient = inner_gradient(constant, pass, at, left);
             sum = hn::Add(sum, gradient);
             products = hn::MulAdd(
                 gradient, hn::Sub(stream(pass.x + at, left), load(means + phase)), products);
           });
  });
}

// `map` is [3][period]: a Linear's three fields for each phase.
void forward_apply(Activation activation, const NormForward pass, const float* map, Range range,
                   std::int64_t period) {
  for_constant(activation, [=](auto constant) HWY_ATTR {
    for_each_vector(range, period,
                    [=](std::int64_t at, std::int64_t left, std::int64_t phase) HWY_ATTR {
                      Vector y = hn::MulAdd(stream(pass.x + at, left), load(map + period + phase),
                                            load(map + 2 * period + phase));
                      if (pass.residual != nullptr)
                        y = hn::Add(y, stream(pass.residual + at, left));
                      fetch_after(pass.y + at);
                      store(activate(constant, y), pass.y + at, left);
                    });
  });
}

void backward_apply(Activation activation, const NormBackward pass, const float* map, Range range,
                    std::int64_t period) {
  for_constant(activation, [=](auto constant) HWY_ATTR {
    for_each_vector(
        range, period, [=](std::int64_t at, std::int64_t left, std::int64_t phase) HWY_ATTR {
          const Vector gradient = inner_gradient(constant, pass, at, left);
          fetch_after(pass.x_gradient + at);
          const Vector of_x = hn::MulAdd(stream(pass.x + at, left), load(map + period + phase),
                                         load(map + 2 * period + phase));
          store(hn::MulAdd(gradient, load(map + phase), of_x), pass.x_gradient + at, left);
          if (pass.residual_gradient != nullptr) store(gradient, pass.residual_gradient + at, left);
        });
  });
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {
namespace {

std::int64_t period_of(const Norm& norm) { return std::lcm(norm.channels, kChannelBlock); }

int parts_of(std::int64_t values) {
  constexpr std::int64_t kGrain = 8192;
  return pieces_for(values, 8 * kGrain, parts_for(values, kGrain));
}

// Calls work(part, range) on threads, for ranges of the values of `images` images. They begin at
// whole periods, or with a pool at whole images.
template <class Work>
void in_parts(const Norm& norm, std::int64_t images, const Work& work) {
  const std::int64_t values = images * norm.pixels * norm.channels;
  const std::int64_t unit = norm.pool != nullptr ? norm.pixels * norm.channels : period_of(norm);
  parallel_parts(divide_up(values, unit), parts_of(values), [&](int part, Range units) {
    work(part, Range{units.begin * unit, std::min(values, units.end * unit)});
  });
}

// Fills sums[2][channels] from add(range, totals[2][period]) over the live values.
template <class Add>
void sum_by_channel(const Norm& norm, double* sums, const Add& add) {
  const std::int64_t period = period_of(norm);
  std::vector<std::vector<double>> totals(parts_of(norm.live_values()));
  in_parts(norm, *norm.live, [&](int part, Range range) {
    totals[part].resize(2 * period);
    add(range, totals[part].data());
  });
  std::fill_n(sums, 2 * norm.channels, 0.0);
  for (const std::vector<double>& part : totals) {
    for (std::int64_t i = 0; i < 2 * period; ++i)
      sums[i / period * norm.channels + i % norm.channels] += part[i];
  }
}

// Rows of pools, few enough that their values before the pool stay in the first-level cache. Those
// are then never written to memory, and backward computes them again.
struct Strip {
  PoolShape shape;
  std::int64_t start;         // in x
  std::int64_t pooled_start;  // in y
  Range values;               // from 0
};

std::int64_t rows_in_strip(const PoolShape& pool) {
  constexpr std::int64_t kValuesInStrip = 2048;
  return std::min<std::int64_t>(
      pool.height, pool.pool_height * divide_up(kValuesInStrip, std::int64_t{pool.pool_height} *
                                                                    pool.width * pool.channels));
}

std::int64_t strip_size(const PoolShape& pool) {
  return rows_in_strip(pool) * pool.width * pool.channels;
}

template <class Visit>
void for_each_strip(const PoolShape& pool, Range range, const Visit& visit) {
  const std::int64_t row_size = std::int64_t{pool.width} * pool.channels;
  const std::int64_t pooled_row_size = std::int64_t{pool.out_width()} * pool.channels;
  const std::int64_t rows = rows_in_strip(pool);
  for (std::int64_t n = range.begin / row_size / pool.height;
       n < range.end / row_size / pool.height; ++n) {
    for (std::int64_t top = 0; top < pool.height; top += rows) {
      PoolShape shape = pool;
      shape.height = static_cast<int>(std::min(rows, pool.height - top));
      visit(Strip{shape,
                  (n * pool.height + top) * row_size,
                  (n * pool.out_height() + top / pool.pool_height) * pooled_row_size,
                  {0, shape.height * row_size}});
    }
  }
}

template <class MapOf>
std::vector<float> map_by_phase(const Norm& norm, const MapOf& map_of) {
  const std::int64_t period = period_of(norm);
  std::vector<float> map(3 * period);
  for (std::int64_t phase = 0; phase < period; ++phase) {
    const Linear linear = map_of(static_cast<int>(phase % norm.channels));
    map[phase] = linear.of_g;
    map[period + phase] = linear.of_x;
    map[2 * period + phase] = linear.constant;
  }
  return map;
}

std::vector<float> forward_map_of(const Norm& norm, const double* sums) {
  return map_by_phase(norm, [&](int channel) {
    return forward_map(norm, moments_of(norm, sums, channel), channel);
  });
}

HWY_EXPORT(forward_sums);
HWY_EXPORT(forward_apply);
HWY_EXPORT(backward_sums);
HWY_EXPORT(backward_apply);

// Calls work(pass, range) as if there were no pool.
template <class Work>
void without_pool(const Norm& norm, const NormBackward& pass, Range range, const Work& work) {
  if (norm.pool == nullptr) {
    work(pass, range);
    return;
  }
  const std::vector<float> map = forward_map_of(norm, pass.forward_sums);
  const Scratch y = scratch(strip_size(*norm.pool));
  const Scratch y_gradient = scratch(strip_size(*norm.pool));
  for_each_strip(*norm.pool, range, [&](const Strip& strip) {
    const float* const x = pass.x + strip.start;
    HWY_DYNAMIC_DISPATCH(forward_apply)(norm.activation, {.x = x, .y = y.get()}, map.data(),
                                        strip.values, period_of(norm));
    unpool_range(strip.shape, {0, 1}, pass.y_gradient + strip.pooled_start, y_gradient.get());
    work({.x = x,
          .y = y.get(),
          .y_gradient = y_gradient.get(),
          .x_gradient = pass.x_gradient + strip.start},
         strip.values);
  });
}

}  // namespace

void norm_sums(Cpu /*cpu*/, const Norm& norm, const NormForward& pass) {
  sum_by_channel(norm, pass.sums, [&](Range range, double* totals) {
    HWY_DYNAMIC_DISPATCH(forward_sums)(pass.x, range, period_of(norm), totals);
  });
  store_count(norm, pass);
}

void norm_apply(Cpu /*cpu*/, const Norm& norm, const NormForward& pass) {
  const std::vector<float> map = forward_map_of(norm, pass.sums);
  const auto apply = [&](const NormForward& arrays, Range range) {
    HWY_DYNAMIC_DISPATCH(forward_apply)(norm.activation, arrays, map.data(), range,
                                        period_of(norm));
  };
  in_parts(norm, norm.batch, [&](int /*part*/, Range range) {
    if (norm.pool == nullptr) {
      apply(pass, range);
      return;
    }
    const Scratch y = scratch(strip_size(*norm.pool));
    for_each_strip(*norm.pool, range, [&](const Strip& strip) {
      apply({.x = pass.x + strip.start, .y = y.get()}, strip.values);
      pool_range(strip.shape, {0, 1}, y.get(), pass.y + strip.pooled_start);
    });
  });
  for (int channel = 0; pass.sums != nullptr && channel < norm.channels; ++channel) {
    update_running(norm, moments_of(norm, pass.sums, channel), channel);
  }
}

void norm_gradient_sums(Cpu /*cpu*/, const Norm& norm, const NormBackward& pass) {
  std::vector<float> means(period_of(norm));
  for (int phase = 0; phase < std::ssize(means); ++phase) {
    means[phase] =
        static_cast<float>(moments_of(norm, pass.forward_sums, phase % norm.channels).mean);
  }
  sum_by_channel(norm, pass.sums, [&](Range range, double* totals) {
    without_pool(norm, pass, range, [&](const NormBackward& arrays, Range values) {
      HWY_DYNAMIC_DISPATCH(backward_sums)(norm.activation, arrays, means.data(), values,
                                          period_of(norm), totals);
    });
  });
  for (int channel = 0; channel < norm.channels; ++channel)
    store_parameter_gradients(norm, pass, channel);
}

void norm_gradient_apply(Cpu /*cpu*/, const Norm& norm, const NormBackward& pass) {
  const auto map =
      map_by_phase(norm, [&](int channel) { return backward_map(norm, pass, channel); });
  in_parts(norm, *norm.live, [&](int /*part*/, Range range) {
    without_pool(norm, pass, range, [&](const NormBackward& arrays, Range values) {
      HWY_DYNAMIC_DISPATCH(backward_apply)(norm.activation, arrays, map.data(), values,
                                           period_of(norm));
    });
  });
  for (float* gradient : {pass.x_gradient, pass.residual_gradient}) {
    if (gradient != nullptr)
      std::fill(gradient + norm.live_values(), gradient + norm.values(), 0.0F);
  }
}

void bias_apply(Cpu /*cpu*/, const Norm& norm, const NormForward& pass) {
  const auto map =
      map_by_phase(norm, [&](int channel) { return Linear{0, 1, norm.bias[channel]}; });
  in_parts(norm, norm.batch, [&](int /*part*/, Range range) {
    HWY_DYNAMIC_DISPATCH(forward_apply)(norm.activation, pass, map.data(), range, period_of(norm));
  });
}

void bias_gradient_apply(Cpu /*cpu*/, const Norm& norm, const NormBackward& pass) {
  const auto map = map_by_phase(norm, [](int /*channel*/) { return Linear{1, 0, 0}; });
  in_parts(norm, norm.batch, [&](int /*part*/, Range range) {
    HWY_DYNAMIC_DISPATCH(backward_apply)(norm.activation, pass, map.data(), range, period_of(norm));
  });
}

}  // namespace hcnn::kernels
#endif

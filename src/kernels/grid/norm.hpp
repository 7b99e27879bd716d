// Batch norm with its residual sum and activation, for a grid of threads. The number of live images
// is read on the device, so one captured launch serves every batch.
#pragma once

#include "kernels/grid/columns.hpp"
#include "kernels/norm_math.hpp"

namespace hcnn::kernels::grid {

template <int Width>
HCNN_HOST_DEVICE Pack<Width> inner_gradient(const Norm& norm, const NormBackward& pass,
                                            std::int64_t at) {
  Pack<Width> gradient = Pack<Width>::load(pass.y_gradient + at);
  if (norm.activation == Activation::none) return gradient;
  const Pack<Width> y = Pack<Width>::load(pass.y + at);
  for (int i = 0; i < Width; ++i) {
    if (y.at[i] <= 0)
      gradient.at[i] *=
          norm.activation == Activation::elu ? y.at[i] + 1 : negative_slope(norm.activation);
  }
  return gradient;
}

template <int Width>
struct SumPair {
  Pack<Width> first;
  Pack<Width> second;

  HCNN_HOST_DEVICE void operator+=(const SumPair& other) {
    first += other.first;
    second += other.second;
  }
};

// What differs between the two directions: a value to prepare for each channel, the terms of the
// two sums, and what follows once a channel's sums are whole.
struct ForwardSums {
  Norm norm;
  NormForward pass;

  [[nodiscard]] HCNN_HOST_DEVICE static float prepare(int /*channel*/) { return 0; }

  template <int Width>
  HCNN_HOST_DEVICE SumPair<Width> terms(std::int64_t at, const float* /*prepared*/) const {
    const Pack<Width> x = Pack<Width>::load(pass.x + at);
    Pack<Width> squares = x;
    for (int i = 0; i < Width; ++i) squares.at[i] *= x.at[i];
    return {x, squares};
  }

  HCNN_HOST_DEVICE void finish(int channel) const {
    if (channel == 0) store_count(norm, pass);
  }
};

struct BackwardSums {
  Norm norm;
  NormBackward pass;

  [[nodiscard]] HCNN_HOST_DEVICE float prepare(int channel) const {
    return static_cast<float>(moments_of(norm, pass.forward_sums, channel).mean);
  }

  template <int Width>
  HCNN_HOST_DEVICE SumPair<Width> terms(std::int64_t at, const float* means) const {
    const Pack<Width> gradient = inner_gradient<Width>(norm, pass, at);
    Pack<Width> products = Pack<Width>::load(pass.x + at);
    for (int i = 0; i < Width; ++i) products.at[i] = (products.at[i] - means[i]) * gradient.at[i];
    return {gradient, products};
  }

  HCNN_HOST_DEVICE void finish(int channel) const {
    store_parameter_gradients(norm, pass, channel);
  }
};

// Each block sums its pixels in float.
template <int Width, class Sums>
struct SumParts {
  struct Shared {
    SumPair<Width> pairs[kThreads];
    float prepared[kThreads * Width];
  };

  Sums sums;
  Columns<Width> layout;
  SumPair<1>* partial;  // [channels][parts]

  template <class Block>
  HCNN_HOST_DEVICE void run(const Block& block, Shared& shared) const {
    block.each([&](int thread) {
      layout.each_channel(block.index, thread,
                          [&](int channel, int i) { shared.prepared[i] = sums.prepare(channel); });
    });
    block.each([&](int thread) {
      SumPair<Width> pair{};
      layout.walk(block.index, thread, *sums.norm.live * sums.norm.pixels,
                  [&](std::int64_t at, int i) {
                    pair += sums.template terms<Width>(at, &shared.prepared[i]);
                  });
      shared.pairs[thread] = pair;
    });
    fold_rows(block, layout.rows, layout.columns, shared.pairs);
    block.each([&](int thread) {
      layout.each_channel(block.index, thread, [&](int channel, int i) {
        const SumPair<Width>& pair = shared.pairs[i / Width];
        partial[std::int64_t{channel} * layout.parts + block.index / layout.spans] = {
            {{pair.first.at[i % Width]}}, {{pair.second.at[i % Width]}}};
      });
    });
  }
};

// A block for each channel adds up the parts in double.
template <class Sums>
struct SumWhole {
  struct Shared {
    double totals[kThreads];  // [kThreads / 2][2]
  };

  Sums sums;
  const SumPair<1>* partial;
  int parts;

  template <class Block>
  HCNN_HOST_DEVICE void run(const Block& block, Shared& shared) const {
    const auto channel = static_cast<int>(block.index);
    block.each([&](int thread) {
      double total = 0;
      for (int part = thread / 2; part < parts; part += kThreads / 2) {
        const SumPair<1>& pair = partial[block.index * parts + part];
        total += thread % 2 == 0 ? pair.first.at[0] : pair.second.at[0];
      }
      shared.totals[thread] = total;
    });
    fold_rows(block, kThreads / 2, 2, shared.totals);
    block.each([&](int thread) {
      if (thread != 0) return;
      sums.pass.sums[channel] = shared.totals[0];
      sums.pass.sums[sums.norm.channels + channel] = shared.totals[1];
      sums.finish(channel);
    });
  }
};

struct ForwardApply {
  Norm norm;
  NormForward pass;

  // In training no block reads the running statistics, so one may write them.
  [[nodiscard]] HCNN_HOST_DEVICE Linear prepare(int channel, bool first_part) const {
    const Moments moments = moments_of(norm, pass.sums, channel);
    if (first_part && pass.sums != nullptr) update_running(norm, moments, channel);
    return forward_map(norm, moments, channel);
  }

  template <int Width>
  HCNN_HOST_DEVICE void apply(std::int64_t at, const Linear* maps) const {
    Pack<Width> y = Pack<Width>::load(pass.x + at);
    for (int i = 0; i < Width; ++i) y.at[i] = maps[i].of_x * y.at[i] + maps[i].constant;
    if (pass.residual != nullptr) y += Pack<Width>::load(pass.residual + at);
    for (int i = 0; i < Width; ++i) {
      if (y.at[i] < 0)
        y.at[i] = norm.activation == Activation::elu ? expf(y.at[i]) - 1
                                                     : y.at[i] * negative_slope(norm.activation);
    }
    y.store(pass.y + at);
  }
};

struct BackwardApply {
  Norm norm;
  NormBackward pass;

  [[nodiscard]] HCNN_HOST_DEVICE Linear prepare(int channel, bool /*first_part*/) const {
    return backward_map(norm, pass, channel);
  }

  template <int Width>
  HCNN_HOST_DEVICE void apply(std::int64_t at, const Linear* maps) const {
    Pack<Width> inner{};
    Pack<Width> result{};
    if (at < norm.live_values()) {
      inner = inner_gradient<Width>(norm, pass, at);
      const Pack<Width> x = Pack<Width>::load(pass.x + at);
      for (int i = 0; i < Width; ++i)
        result.at[i] = maps[i].of_g * inner.at[i] + (maps[i].of_x * x.at[i] + maps[i].constant);
    }
    result.store(pass.x_gradient + at);
    if (pass.residual_gradient != nullptr) inner.store(pass.residual_gradient + at);
  }
};

template <int Width, class Direction>
struct ApplyMaps {
  struct Shared {
    Linear maps[kThreads * Width];
  };

  Direction direction;
  Columns<Width> layout;

  template <class Block>
  HCNN_HOST_DEVICE void run(const Block& block, Shared& shared) const {
    block.each([&](int thread) {
      layout.each_channel(block.index, thread, [&](int channel, int i) {
        shared.maps[i] = direction.prepare(channel, block.index < layout.spans);
      });
    });
    block.each([&](int thread) {
      layout.walk(
          block.index, thread, direction.norm.batch * direction.norm.pixels,
          [&](std::int64_t at, int i) { direction.template apply<Width>(at, &shared.maps[i]); });
    });
  }
};

template <class Grid, class Sums, class... Arrays>
void launch_sums(const Grid& grid, const Sums& sums, const Arrays*... arrays) {
  const Norm& norm = sums.norm;
  const auto launch = [&]<int Width>() {
    const Columns<Width> layout(norm.batch * norm.pixels, norm.channels);
    auto* const partial =
        grid.template workspace<SumPair<1>>(std::int64_t{norm.channels} * layout.parts);
    grid.launch(layout.blocks(), SumParts<Width, Sums>{sums, layout, partial});
    grid.launch(norm.channels, SumWhole<Sums>{sums, partial, layout.parts});
  };
  with_widest_pack(norm.channels, launch, arrays...);
}

template <class Grid, class Direction, class... Arrays>
void launch_maps(const Grid& grid, const Direction& direction, const Arrays*... arrays) {
  const Norm& norm = direction.norm;
  const auto launch = [&]<int Width>() {
    const Columns<Width> layout(norm.batch * norm.pixels, norm.channels);
    grid.launch(layout.blocks(), ApplyMaps<Width, Direction>{direction, layout});
  };
  with_widest_pack(norm.channels, launch, arrays...);
}

template <class Grid>
void norm_sums(const Grid& grid, const Norm& norm, const NormForward& pass) {
  launch_sums(grid, ForwardSums{norm, pass}, pass.x);
}

template <class Grid>
void norm_apply(const Grid& grid, const Norm& norm, const NormForward& pass) {
  launch_maps(grid, ForwardApply{norm, pass}, pass.x, pass.residual, pass.y);
}

template <class Grid>
void norm_gradient_sums(const Grid& grid, const Norm& norm, const NormBackward& pass) {
  launch_sums(grid, BackwardSums{norm, pass}, pass.x, pass.y, pass.y_gradient);
}

template <class Grid>
void norm_gradient_apply(const Grid& grid, const Norm& norm, const NormBackward& pass) {
  launch_maps(grid, BackwardApply{norm, pass}, pass.x, pass.y, pass.y_gradient, pass.x_gradient,
              pass.residual_gradient);
}

}  // namespace hcnn::kernels::grid

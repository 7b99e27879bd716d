// Pooling and dropout, for a grid of threads: one thread for each pack or value written.
#pragma once

#include "hcnn/kernels/dropout.hpp"
#include "hcnn/kernels/pool.hpp"
#include "kernels/grid/grid.hpp"

namespace hcnn::kernels::grid {

// Where an index of a [batch][height][width][channels] array lies.
struct Place {
  HCNN_HOST_DEVICE Place(std::int64_t index, int height, int width, int channels)
      : image(index / (std::int64_t{height} * width * channels)) {
    const auto within = static_cast<int>(index - image * height * width * channels);
    y = within / channels / width;
    x = within / channels % width;
    channel = within % channels;
  }

  std::int64_t image;
  int y;
  int x;
  int channel;
};

template <int Width>
struct Pool {
  PoolShape shape;
  const float* input;
  float* output;

  HCNN_HOST_DEVICE void operator()(std::int64_t item) const {
    const Place to(item * Width, shape.out_height(), shape.out_width(), shape.channels);
    const int top = to.y * shape.pool_height;
    const int left = to.x * shape.pool_width;
    Pack<Width> sum{};
    for (int y = top; y < top + shape.rows_from(top); ++y) {
      for (int x = left; x < left + shape.columns_from(left); ++x) {
        sum += Pack<Width>::load(
            input + ((to.image * shape.height + y) * shape.width + x) * shape.channels +
            to.channel);
      }
    }
    (sum * shape.cell_share(top, left)).store(output + item * Width);
  }
};

template <int Width>
struct Unpool {
  PoolShape shape;
  const float* output_gradient;
  float* input_gradient;

  HCNN_HOST_DEVICE void operator()(std::int64_t item) const {
    const Place to(item * Width, shape.height, shape.width, shape.channels);
    const int y = to.y / shape.pool_height;
    const int x = to.x / shape.pool_width;
    const std::int64_t pixel = (to.image * shape.out_height() + y) * shape.out_width() + x;
    const Pack<Width> gradient =
        Pack<Width>::load(output_gradient + pixel * shape.channels + to.channel);
    (gradient * shape.cell_share(y * shape.pool_height, x * shape.pool_width))
        .store(input_gradient + item * Width);
  }
};

struct Drop {
  Dropout dropout;
  const float* input;
  float* output;

  HCNN_HOST_DEVICE void operator()(std::int64_t i) const {
    output[i] = input[i] * dropout.factor(i);
  }
};

template <class Grid>
void pool(const Grid& grid, const PoolShape& shape, const float* input, float* output) {
  const std::int64_t values = shape.batch * shape.out_height() * shape.out_width() * shape.channels;
  const auto launch = [&]<int Width>() {
    for_each(grid, values / Width, Pool<Width>{shape, input, output});
  };
  with_widest_pack(shape.channels, launch, input, output);
}

template <class Grid>
void pool_gradient(const Grid& grid, const PoolShape& shape, const float* output_gradient,
                   float* input_gradient) {
  const std::int64_t values = shape.batch * shape.height * shape.width * shape.channels;
  const auto launch = [&]<int Width>() {
    for_each(grid, values / Width, Unpool<Width>{shape, output_gradient, input_gradient});
  };
  with_widest_pack(shape.channels, launch, output_gradient, input_gradient);
}

template <class Grid>
void drop_out(const Grid& grid, const Dropout& dropout, const float* input, float* output) {
  for_each(grid, dropout.rows * dropout.units, Drop{dropout, input, output});
}

}  // namespace hcnn::kernels::grid

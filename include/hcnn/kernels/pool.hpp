// Average pooling over the cells that exist, with a stride of the pool's size.
#pragma once

#include <cstdint>

#include "hcnn/base/portable.hpp"
#include "hcnn/kernels/device.hpp"

namespace hcnn::kernels {

struct PoolShape {
  std::int64_t batch = 0;
  int height = 0;
  int width = 0;
  int channels = 0;
  int pool_height = 0;
  int pool_width = 0;

  [[nodiscard]] HCNN_HOST_DEVICE int out_height() const { return divide_up(height, pool_height); }
  [[nodiscard]] HCNN_HOST_DEVICE int out_width() const { return divide_up(width, pool_width); }

  // The cells of the pool whose corner is at `top`, `left`.
  [[nodiscard]] HCNN_HOST_DEVICE int rows_from(int top) const {
    return top + pool_height < height ? pool_height : height - top;
  }
  [[nodiscard]] HCNN_HOST_DEVICE int columns_from(int left) const {
    return left + pool_width < width ? pool_width : width - left;
  }
  [[nodiscard]] HCNN_HOST_DEVICE float cell_share(int top, int left) const {
    return 1.0F / static_cast<float>(rows_from(top) * columns_from(left));
  }
};

void pool(Cpu cpu, const PoolShape& shape, const float* input, float* output);
void pool_gradient(Cpu cpu, const PoolShape& shape, const float* output_gradient,
                   float* input_gradient);

void pool(const Cuda& cuda, const PoolShape& shape, const float* input, float* output);
void pool_gradient(const Cuda& cuda, const PoolShape& shape, const float* output_gradient,
                   float* input_gradient);

}  // namespace hcnn::kernels

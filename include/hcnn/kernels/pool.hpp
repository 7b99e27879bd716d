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

  [[nodiscard]] int out_height() const { return divide_up(height, pool_height); }
  [[nodiscard]] int out_width() const { return divide_up(width, pool_width); }
};

void pool(Cpu cpu, const PoolShape& shape, const float* input, float* output);
void pool_gradient(Cpu cpu, const PoolShape& shape, const float* output_gradient,
                   float* input_gradient);

}  // namespace hcnn::kernels

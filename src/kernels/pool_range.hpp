// Pooling some of a batch's images, on the calling thread.
#pragma once

#include "hcnn/base/parallel.hpp"
#include "hcnn/kernels/pool.hpp"

namespace hcnn::kernels {

void pool_range(const PoolShape& shape, Range images, const float* input, float* output);
void unpool_range(const PoolShape& shape, Range images, const float* pooled, float* spread);

}  // namespace hcnn::kernels

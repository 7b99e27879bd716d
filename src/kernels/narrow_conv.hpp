// A convolution to too few channels to fill a vector. Each column of its kernel is made channels of
// its own, in a convolution one pixel wide, and the columns' results are then shifted and summed.
#pragma once

#include "hcnn/kernels/conv.hpp"
#include "kernels/scratch.hpp"

namespace hcnn::kernels::narrow {

ConvShape columns_shape(const ConvShape& shape);
Scratch columns_weights(const ConvShape& shape, const float* weights);

// For one image.
void sum_columns(const ConvShape& shape, const float* columns, float* output);

}  // namespace hcnn::kernels::narrow

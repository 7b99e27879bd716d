// 5 x 5 convolutions by Winograd's F(4 x 4, 5 x 5): 64 products for a tile that directly takes 400.
// Rows of up to 25 taps are folded into squares, and take 64 products for 12 pixels.
// Rows of 3 taps, dilated or not, take 6 products for 4 pixels.
#pragma once

#include "hcnn/kernels/conv.hpp"

namespace hcnn::kernels::winograd {

bool serves(const ConvShape& shape);

void convolve(const ConvShape& shape, const float* input, const float* weights, float* output);

void convolve_rectified(std::span<const RectifiedConv> layers, const float* input, float* output);

void weight_gradient(const ConvShape& shape, const float* input, const float* output_gradient,
                     float* weight_gradient);

}  // namespace hcnn::kernels::winograd

// The transforms of Winograd's F(4, 3), for a kernel of three taps in a row. A tile is four pixels
// that lie as far apart as the taps do, so a dilation of d interleaves d tiles.
#pragma once

#include <algorithm>

#include "kernels/winograd_tiles.hpp"

namespace hcnn::kernels::winograd::triples {

inline constexpr int kTaps = 3;
inline constexpr int kPoints = kTile + kTaps - 1;  // at the first five of kRoots, and infinity

inline std::int64_t tiles_across(const ConvShape& shape) {
  const int span = kTile * shape.dilation;
  return shape.width / span * shape.dilation + std::min(shape.dilation, shape.width % span);
}

// As those of winograd_tiles.hpp.
void transform_input(const ConvShape& shape, const Block& block, const float* input, float* points);
void transform_output(const ConvShape& shape, const Block& block, const float* points,
                      float* output);
void transform_gradient(const ConvShape& shape, const Block& block, const float* output_gradient,
                        float* points);

// transform_output, with `bias` added and then ReLU.
void transform_rectified(const ConvShape& shape, const Block& block, const float* points,
                         const float* bias, float* output);

}  // namespace hcnn::kernels::winograd::triples

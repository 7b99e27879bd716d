// Activation functions. Each is the identity above zero.
#pragma once

#include <array>
#include <cstdint>

#include "hcnn/base/portable.hpp"

namespace hcnn::kernels {

enum class Activation : std::uint8_t { elu, relu, leaky_relu, none };
constexpr auto names_of(Activation /*tag*/) {
  return std::array{"elu", "relu", "leaky-relu", "none"};
}

// Below zero, for all but ELU, whose slope there is its output plus 1.
HCNN_HOST_DEVICE constexpr float negative_slope(Activation activation) {
  return activation == Activation::relu ? 0 : activation == Activation::leaky_relu ? 0.01F : 1;
}

}  // namespace hcnn::kernels

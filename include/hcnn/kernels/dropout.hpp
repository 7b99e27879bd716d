// Dropout whose mask is a function of each row's key, so that it does not depend on the rank.
#pragma once

#include <cstdint>

#include "hcnn/base/portable.hpp"
#include "hcnn/kernels/device.hpp"

namespace hcnn::kernels {

// 32 random bits. No step overflows 63 bits, so that Integer may also be an int64 tensor.
template <class Integer>
HCNN_HOST_DEVICE Integer dropout_draw(const Integer& key, const Integer& unit, std::int64_t layer) {
  constexpr std::int64_t kLow = 0xffffffff;
  Integer bits = (key + (unit + (layer << 24)) * 0x61c88647) & kLow;
  for (int round = 0; round < 3; ++round) bits = ((bits ^ (bits >> 16)) * 0x45d9f3b) & kLow;
  return bits;
}

struct Dropout {
  std::int64_t rows = 0;
  std::int64_t units = 0;
  const std::int64_t* keys = nullptr;  // [rows], each below 2^32
  int layer = 0;
  double rate = 0;

  [[nodiscard]] HCNN_HOST_DEVICE std::int64_t threshold() const {
    return static_cast<std::int64_t>(rate * 0x1p32);
  }

  [[nodiscard]] HCNN_HOST_DEVICE float kept_factor() const {
    return static_cast<float>(1 / (1 - rate));
  }

  // What element `index` of the [rows, units] array is multiplied by.
  [[nodiscard]] HCNN_HOST_DEVICE float factor(std::int64_t index) const {
    const bool kept = dropout_draw(keys[index / units], index % units, layer) >= threshold();
    return kept ? kept_factor() : 0;
  }
};

// Serves both directions.
void drop_out(Cpu cpu, const Dropout& dropout, const float* input, float* output);
void drop_out(const Cuda& cuda, const Dropout& dropout, const float* input, float* output);

}  // namespace hcnn::kernels

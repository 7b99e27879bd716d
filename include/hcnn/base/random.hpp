// Random numbers that are a function of their keys alone, on any standard library.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <utility>
#include <vector>

#include "hcnn/base/portable.hpp"

namespace hcnn {

// The SplitMix64 finaliser: a one-to-one scramble.
HCNN_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

// What a stream is for, so that no two uses of one seed draw the same numbers.
enum class Purpose : std::uint8_t {
  simulation,
  folds,
  weights,
  shuffle,
  dropout,
  search,
  negatives
};

class Random {
 public:
  Random(Purpose purpose, std::initializer_list<std::uint64_t> keys)
      : state_(static_cast<std::uint64_t>(purpose)) {
    for (const std::uint64_t key : keys) state_ = next() ^ key;
    state_ = next();
  }

  std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  // From 0 to bound - 1. The bias, bound / 2^64, is beyond notice.
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace hcnn

// What users choose about where and how a network computes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "hcnn/comm/placement.hpp"

namespace hcnn::nn {

// Of a GPU's dense convolutions. Weights, sums, batch norm and the optimiser are always float32.
enum class Precision : std::uint8_t { tf32, fp32, bf16 };
constexpr auto names_of(Precision /*tag*/) { return std::array{"tf32", "fp32", "bf16"}; }

// Which steps are captured as a CUDA graph.
enum class Capture : std::uint8_t { single, all, none };
constexpr auto names_of(Capture /*tag*/) { return std::array{"single", "all", "none"}; }

struct DeviceOptions {
  DeviceWish wish = DeviceWish::automatic;
  std::optional<int> threads;
  Precision precision = Precision::tf32;
  Capture capture = Capture::single;
  bool deterministic = false;
  double timeout_seconds = kDefaultTimeoutSeconds;
};

}  // namespace hcnn::nn

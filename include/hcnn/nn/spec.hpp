// What fixes a network but for its weights.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "hcnn/sequence/encoding.hpp"

namespace hcnn::nn {

enum class Model : std::uint8_t { hcnn };
constexpr auto names_of(Model /*tag*/) { return std::array{"hcnn"}; }

// The defaults are the paper's.
struct Architecture {
  int conv1_kernel = 7;
  int conv1_channels = 64;
  int conv2_kernel = 5;
  int conv2_channels = 64;
  double dropout = 0.5;

  bool operator==(const Architecture&) const = default;
};

struct Spec {
  Model model = Model::hcnn;
  Architecture architecture;
  Encoding encoding;
  std::vector<std::string> classes;

  bool operator==(const Spec&) const = default;
};

}  // namespace hcnn::nn

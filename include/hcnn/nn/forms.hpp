// Holding tuned operations to their plain forms.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hcnn/nn/ops.hpp"

namespace hcnn::nn {

using Tensors = std::vector<Tensor>;

struct Trial {
  std::string name;
  // From a pass and the inputs, to the output and any other results to compare.
  std::function<Tensors(Pass, const Tensors&)> operation;
  Tensors inputs;                 // floating ones are differentiated
  std::int64_t live = INT64_MAX;  // later rows of the output get no gradient
};

// Runs the plain form in double on the CPU, and the tuned form in float on `device`. Throws unless
// every result and gradient agrees to `tolerance` of its norm.
void require_agreement(const Trial& trial, at::Device device, double tolerance);

// A small trial of each operation that has a kernel on a GPU.
void check_kernels(at::Device device);

}  // namespace hcnn::nn

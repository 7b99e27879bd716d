// Joining a kernel's result to autograd.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

namespace hcnn::nn {

// From the gradient of an output, which is contiguous, to that of each input.
using Backward = std::function<std::vector<at::Tensor>(const at::Tensor&)>;

// Returns `output` as a function of `inputs`. `backward` runs once and is then released. It may
// hold `output`, which is not itself tied to the graph.
at::Tensor with_gradient(const at::Tensor& output, at::TensorList inputs, Backward backward);

}  // namespace hcnn::nn

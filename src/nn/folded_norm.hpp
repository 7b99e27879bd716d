// A batch norm at prediction, as the map that a convolution before it takes over.
#pragma once

#include "hcnn/nn/ops.hpp"

namespace hcnn::nn {

// x factor + constant, by channel.
struct FoldedNorm {
  explicit FoldedNorm(const NormTensors& norm)
      : factor(norm.running_variance.add(kernels::kNormEpsilon).rsqrt_().mul_(norm.weight)),
        constant(norm.bias.addcmul(factor, norm.running_mean, -1)) {}

  Tensor factor;
  Tensor constant;
};

// Whether norms are folded for a batch such as `x`. What is folded has no gradient.
inline bool folds_norms(const Pass& pass, const Tensor& x) {
  return pass.form == Form::tuned && !pass.training() && x.is_cpu();
}

}  // namespace hcnn::nn

// Comparing tensors.
#pragma once

#include <ATen/core/Tensor.h>
#include <gtest/gtest.h>

namespace hcnn::test {

// The error's norm against the expected tensor's, plus `floor` for one that should be zero. NaN
// fails.
inline testing::AssertionResult close(const at::Tensor& actual, const at::Tensor& expected,
                                      double tolerance, double floor = 0) {
  if (actual.sizes() != expected.sizes()) {
    return testing::AssertionFailure()
           << "shapes " << actual.sizes() << " and " << expected.sizes();
  }
  const at::Tensor wanted = expected.detach().cpu().to(at::kDouble);
  const auto error = actual.detach().cpu().to(at::kDouble).sub(wanted).norm().item<double>();
  const auto size = wanted.norm().item<double>();
  if (error <= tolerance * size + floor) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "an error of " << error << " in a norm of " << size;
}

}  // namespace hcnn::test

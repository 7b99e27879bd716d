// The SVM as a network: what it reads, and the tensors that a fit must fill.
//
//   feature_index, feature_mean, feature_scale  [features]: scaled so that the kernel is exp(-d^2)
//   support_vectors  [vectors, features]
//   coefficients     [vectors, classes, classes]: a vector's vote for one class against another
//   offsets          [classes, classes]
//   temperature      [1]
//
// A class's logit is its lowest margin against any other, over the temperature.
#pragma once

#include "hcnn/nn/ops.hpp"
#include "hcnn/sequence/encoding.hpp"

namespace hcnn::nn {

std::int64_t svm_feature_count(const Encoding& encoding);

// Float32 [batch, svm_feature_count]: the counts of k-mers and of the (k - 1)-mers that begin them,
// or with k = 1 whether each position holds each base.
Tensor svm_features(const Tensor& images, const Encoding& encoding);

}  // namespace hcnn::nn

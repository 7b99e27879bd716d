// The operations that models are made of. Each has a plain ATen form, which runs on any device and
// in any precision, and a tuned form behind the same call.
//
// Images are [batch, height, width, channels]. Convolutions keep the size and have no bias.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/kernels/norm.hpp"
#include "hcnn/nn/spec.hpp"

namespace hcnn::nn {

using at::Tensor;

enum class Form : std::uint8_t { tuned, plain };

// How a batch goes through a network. The default is prediction.
struct Pass {
  Form form = Form::tuned;
  bool in_bfloat16 = false;  // for dense convolutions
  // With the plain form: a tensor of the one-hot image's shape, which gets the gradient that the
  // image would. Its values are not read.
  Tensor one_hot_probe;
  // The rest is set in training.
  Communicator* group = nullptr;  // the ranks that share the batch
  Tensor live;                    // int64 [1]: the rows that are real. Later ones are padding.
  Tensor dropout_keys;            // int64 [batch]
  double norm_momentum = kernels::kPapersNormMomentum;

  [[nodiscard]] bool training() const { return group != nullptr; }
};

struct Extent {
  int height = 1;
  int width = 1;
};

// `image` is int16 [batch, height, width]: each pixel's one-hot channel, or `in` for none.
// `weight` is [kernel height, kernel width, in, out].
Tensor sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight);

// `weight` is [out, kernel height, kernel width, in]. Only a kernel of one row may be dilated.
Tensor conv(const Pass& pass, const Tensor& x, const Tensor& weight, int dilation = 1);

struct NormTensors {
  Tensor weight;
  Tensor bias;
  Tensor running_mean;
  Tensor running_variance;
};

// activation(norm(x) + residual), with statistics over the whole group's batch.
Tensor batch_norm(const Pass& pass, const Tensor& x, const NormTensors& norm, Activation activation,
                  const Tensor& residual = {});

// pool(batch_norm(x)), which the CPU does in one pass for an average.
Tensor pooled_batch_norm(const Pass& pass, const Tensor& x, const NormTensors& norm,
                         Activation activation, Extent size, Pooling pooling);

// batch_norm(sparse_conv(image)) with no activation. To predict, the CPU folds the one into the
// other.
Tensor normed_sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight,
                          const NormTensors& norm);

// ReLU(batch_norm(conv(x)) + x), with a kernel of three taps in a row.
struct ResidualConv {
  Tensor weight;
  int dilation = 1;
  NormTensors norm;
};

// Each block in turn. To predict, the CPU folds each into one convolution.
Tensor residual_convs(const Pass& pass, Tensor x, const std::vector<ResidualConv>& blocks);

// Of an image of one row: sparse_conv at every `stride`th pixel, and the largest of each `cells` of
// those, as far as they exist.
Tensor max_sparse_conv(const Pass& pass, const Tensor& image, const Tensor& weight, int stride,
                       int cells);

Tensor activate(const Tensor& x, Activation activation);

// activate(x + bias), of images.
Tensor activate_biased(const Pass& pass, const Tensor& x, const Tensor& bias,
                       Activation activation);

// Over the cells that exist.
Tensor pool(const Pass& pass, const Tensor& x, Extent size, Pooling pooling = Pooling::average);

// Gates are in the order input, forget, cell, output.
struct LstmTensors {
  Tensor input;      // [4 hidden, in]
  Tensor recurrent;  // [4 hidden, hidden]
  Tensor bias;       // [4 hidden]
};

// From [batch, steps, in] to [batch, steps, hidden].
Tensor lstm(const Pass& pass, const Tensor& x, const LstmTensors& weights, bool reversed);

// Float32 [batch, values]: how often each of 0 to values - 1 occurs in each row of `lists`.
Tensor count_values(const Tensor& lists, int values);

// `layer` tells a network's dropouts apart.
Tensor dropout(const Pass& pass, const Tensor& x, double rate, int layer);

// Replaces a contiguous float or double tensor by its sum over the ranks.
void sum_over(Communicator& group, const Tensor& values);

}  // namespace hcnn::nn

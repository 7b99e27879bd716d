// Seq-CNN, the paper's Table 7, along the list of k-mers.
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/max_pool2d.h>

#include "nn/dispatch.hpp"
#include "nn/layers.hpp"
#include "nn/models.hpp"

namespace hcnn::nn {
namespace {

constexpr int kFirstChannels = 60;
constexpr int kSecondChannels = 30;

// Channels of zeros, which stay zero, fill the vectors of both convolutions.
constexpr int kFirstSpare = 4;
constexpr int kSecondSpare = 2;

// A kernel of 5 at every second pixel is a kernel of 3 over pairs of pixels.
Tensor strided_conv(const Pass& pass, const Tensor& x, const Tensor& weight) {
  const Tensor even = x.size(2) % 2 == 0 ? x : at::constant_pad_nd(x, {0, 0, 0, 1});
  const Tensor wide = at::constant_pad_nd(weight, {0, kFirstSpare, 0, 1, 0, 0, 0, kSecondSpare});
  return conv(pass, even.reshape({x.size(0), 1, -1, 2 * x.size(3)}),
              wide.reshape({wide.size(0), 1, 3, -1}));
}

// The largest of each three values, at every second, as far as they exist.
Tensor largest_of_three(const Tensor& x) {
  return channels_last(at::max_pool2d(channels_first(x), {1, std::min<std::int64_t>(3, x.size(2))},
                                      {1, 2}, {0, 0}, {1, 1}, /*ceil_mode=*/true));
}

}  // namespace

Layer build_seq_cnn(const Spec& spec, Parameters& parameters) {
  const int channels = spec.encoding.channels();
  const Activation activation = spec.architecture.activation;
  const Tensor& weight1 =
      declare_uniform(parameters, "conv1.weight", {1, 7, channels, kFirstChannels}, 7 * channels);
  const Tensor& bias1 = declare_uniform(parameters, "conv1.bias", {kFirstChannels}, 7 * channels);
  const Tensor& weight2 = declare_uniform(
      parameters, "conv2.weight", {kSecondChannels, 1, 5, kFirstChannels}, 5 * kFirstChannels);
  const Tensor& bias2 =
      declare_uniform(parameters, "conv2.bias", {kSecondChannels}, 5 * kFirstChannels);
  const Layer convolutions = [&, activation](const Pass& pass, const Tensor& image) {
    // A pool comes before the bias and the activation, which keep the order of values.
    const auto filled = [](const Tensor& x) { return at::constant_pad_nd(x, {0, kFirstSpare}); };
    const Tensor first = activate_biased(pass, max_sparse_conv(pass, image, filled(weight1), 2, 3),
                                         filled(bias1), activation);
    const Tensor second = largest_of_three(strided_conv(pass, first, weight2));
    return activate_biased(pass, second.narrow(3, 0, kSecondChannels), bias2, activation);
  };
  const int positions = std::max(1, divide_up(divide_up(spec.encoding.kmers(), 6), 2) / 2);
  return chain({convolutions, flatten_layer(), dropout_layer(spec.architecture.dropout, 1),
                linear_layer(parameters, "linear1", positions * kSecondChannels, 100),
                activation_layer(activation), dropout_layer(spec.architecture.dropout, 2),
                linear_layer(parameters, "linear2", 100, static_cast<int>(spec.classes.size()))});
}

}  // namespace hcnn::nn

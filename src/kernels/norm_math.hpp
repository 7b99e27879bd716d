// Batch norm's arithmetic for one channel, shared by the CPU and CUDA kernels.
#pragma once

#include <cmath>

#include "hcnn/kernels/norm.hpp"

namespace hcnn::kernels {

struct Moments {
  double mean;
  double variance;
  double count;

  [[nodiscard]] HCNN_HOST_DEVICE double inverse_deviation() const {
    return 1 / sqrt(variance + kNormEpsilon);
  }
};

HCNN_HOST_DEVICE inline void store_count(const Norm& norm, const NormForward& pass) {
  pass.sums[std::int64_t{2} * norm.channels] = static_cast<double>(*norm.live * norm.pixels);
}

HCNN_HOST_DEVICE inline Moments moments_of(const Norm& norm, const double* sums, int channel) {
  if (sums == nullptr) return {norm.running_mean[channel], norm.running_variance[channel], 0};
  const double count = sums[std::int64_t{2} * norm.channels];
  const double mean = sums[channel] / count;
  const double variance = sums[norm.channels + channel] / count - mean * mean;
  return {mean, variance < 0 ? 0 : variance, count};
}

HCNN_HOST_DEVICE inline void update_running(const Norm& norm, const Moments& batch, int channel) {
  const double unbiased =
      batch.count > 1 ? batch.variance * batch.count / (batch.count - 1) : batch.variance;
  float& mean = norm.running_mean[channel];
  float& variance = norm.running_variance[channel];
  mean += static_cast<float>(norm.momentum * (batch.mean - mean));
  variance += static_cast<float>(norm.momentum * (unbiased - variance));
}

// Forward, norm(x) = of_x x + constant. Backward, x's gradient = of_g g + of_x x + constant.
struct Linear {
  float of_g;
  float of_x;
  float constant;
};

HCNN_HOST_DEVICE inline Linear forward_map(const Norm& norm, const Moments& moments, int channel) {
  const double scale = norm.weight[channel] * moments.inverse_deviation();
  return {0, static_cast<float>(scale),
          static_cast<float>(norm.bias[channel] - scale * moments.mean)};
}

HCNN_HOST_DEVICE inline Linear backward_map(const Norm& norm, const NormBackward& pass,
                                            int channel) {
  const Moments moments = moments_of(norm, pass.forward_sums, channel);
  const double inverse = moments.inverse_deviation();
  const double scale = norm.weight[channel] * inverse;
  const double of_x =
      -scale * inverse * inverse * pass.sums[norm.channels + channel] / moments.count;
  const double constant = -scale * pass.sums[channel] / moments.count - of_x * moments.mean;
  return {static_cast<float>(scale), static_cast<float>(of_x), static_cast<float>(constant)};
}

HCNN_HOST_DEVICE inline void store_parameter_gradients(const Norm& norm, const NormBackward& pass,
                                                       int channel) {
  const double inverse = moments_of(norm, pass.forward_sums, channel).inverse_deviation();
  pass.weight_gradient[channel] = static_cast<float>(pass.sums[norm.channels + channel] * inverse);
  pass.bias_gradient[channel] = static_cast<float>(pass.sums[channel]);
}

}  // namespace hcnn::kernels

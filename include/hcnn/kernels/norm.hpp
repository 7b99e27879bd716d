// Batch norm, fused with a residual sum and an activation: y = activation(norm(x) + residual).
//
// Each direction has two halves, between which the caller adds up `sums` over its group of ranks.
#pragma once

#include <cmath>
#include <cstdint>

#include "hcnn/base/portable.hpp"
#include "hcnn/kernels/activation.hpp"
#include "hcnn/kernels/device.hpp"
#include "hcnn/kernels/pool.hpp"

namespace hcnn::kernels {

inline constexpr double kNormEpsilon = 1e-3;
inline constexpr double kPapersNormMomentum = 0.65;

struct Norm {
  std::int64_t batch = 0;
  std::int64_t pixels = 0;
  int channels = 0;
  Activation activation = Activation::none;
  // In training, how many images are real. The rest pad the batch: they count in no sum, and get
  // no gradient.
  const std::int64_t* live = nullptr;
  // [channels] each.
  const float* weight = nullptr;
  const float* bias = nullptr;
  float* running_mean = nullptr;
  float* running_variance = nullptr;
  // On the CPU and with no residual, y may be pooled too. Backward then has no use for y.
  const PoolShape* pool = nullptr;
  double momentum = kPapersNormMomentum;  // the weight of a new batch in the running statistics

  [[nodiscard]] HCNN_HOST_DEVICE std::int64_t values() const { return batch * pixels * channels; }
  [[nodiscard]] HCNN_HOST_DEVICE std::int64_t live_values() const {
    return *live * pixels * channels;
  }
};

struct NormForward {
  const float* x = nullptr;
  const float* residual = nullptr;  // may be null
  // The sums of x and of x squared by channel, then the number of pixels. Null outside training,
  // where the running statistics stand in.
  double* sums = nullptr;
  float* y = nullptr;
};

struct NormBackward {
  const float* x = nullptr;
  const float* y = nullptr;
  const float* y_gradient = nullptr;
  const double* forward_sums = nullptr;
  double* sums =
      nullptr;  // of g and of g (x - mean) by channel, g being the gradient inside the activation
  float* weight_gradient = nullptr;  // this rank's share, as is the next
  float* bias_gradient = nullptr;
  float* x_gradient = nullptr;
  float* residual_gradient = nullptr;  // may be null
};

void norm_sums(Cpu cpu, const Norm& norm, const NormForward& pass);
void norm_apply(Cpu cpu, const Norm& norm, const NormForward& pass);
void norm_gradient_sums(Cpu cpu, const Norm& norm, const NormBackward& pass);
void norm_gradient_apply(Cpu cpu, const Norm& norm, const NormBackward& pass);

// The same with no norm: y = activation(x + bias), and the gradient of x. Of `norm` these read the
// sizes, the activation and the bias.
void bias_apply(Cpu cpu, const Norm& norm, const NormForward& pass);
void bias_gradient_apply(Cpu cpu, const Norm& norm, const NormBackward& pass);

void norm_sums(const Cuda& cuda, const Norm& norm, const NormForward& pass);
void norm_apply(const Cuda& cuda, const Norm& norm, const NormForward& pass);
void norm_gradient_sums(const Cuda& cuda, const Norm& norm, const NormBackward& pass);
void norm_gradient_apply(const Cuda& cuda, const Norm& norm, const NormBackward& pass);

}  // namespace hcnn::kernels

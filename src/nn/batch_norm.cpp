#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>

#include "hcnn/kernels/norm.hpp"
#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {
namespace {

// Every rank uses the sum, so its gradient is a sum over the ranks too.
Tensor group_sum(Communicator& group, const Tensor& values) {
  const auto summed = [&group](const Tensor& part) {
    const Tensor total = part.detach().clone();
    sum_over(group, total);
    return total;
  };
  return with_gradient(summed(values), {values},
                       [summed](const Tensor& gradient) { return std::vector{summed(gradient)}; });
}

Tensor plain_batch_norm(const Pass& pass, const Tensor& x, const NormTensors& norm,
                        Activation activation, const Tensor& residual) {
  Tensor mean = norm.running_mean;
  Tensor variance = norm.running_variance;
  if (pass.training()) {
    const Tensor live =
        (at::arange(x.size(0), pass.live.options()) < pass.live).view({-1, 1, 1, 1});
    const auto total = [&](const Tensor& terms) {
      return group_sum(*pass.group, (terms * live).sum({0, 1, 2}));
    };
    const Tensor count = total(x.new_ones({1, x.size(1), x.size(2), 1}));
    mean = total(x) / count;
    variance = total((x - mean).square()) / count;
    norm.running_mean.lerp_(mean.detach(), pass.norm_momentum);
    norm.running_variance.lerp_(variance.detach() * count / (count - 1).clamp_min(1),
                                pass.norm_momentum);
  }
  Tensor y = (x - mean) * (variance + kernels::kNormEpsilon).rsqrt() * norm.weight + norm.bias;
  if (residual.defined()) y = y + residual;
  return activate(y, activation);
}

// What the tuned form keeps from one direction to the other.
struct Saved {
  Pass pass;
  NormTensors tensors;
  Activation activation;
  bool has_residual;
  std::optional<kernels::PoolShape> pool;
  Tensor x, y, sums;

  [[nodiscard]] kernels::Norm norm() const {
    return {.batch = x.size(0),
            .pixels = x.size(1) * x.size(2),
            .channels = extent_of(x, 3),
            .activation = activation,
            .live = pointer_to<std::int64_t>(pass.live),
            .weight = pointer_to(tensors.weight),
            .bias = pointer_to(tensors.bias),
            .running_mean = pointer_to(tensors.running_mean),
            .running_variance = pointer_to(tensors.running_variance),
            .pool = pool ? &*pool : nullptr,
            .momentum = pass.norm_momentum};
  }
};

std::vector<Tensor> backward(const Saved& saved, const Tensor& y_gradient) {
  const std::int64_t channels = saved.x.size(3);
  const Tensor sums = saved.sums.new_empty({2 * channels});
  std::vector gradients{saved.x.new_empty(saved.x.sizes()), saved.x.new_empty({channels}),
                        saved.x.new_empty({channels})};
  if (saved.has_residual) gradients.push_back(saved.x.new_empty(saved.x.sizes()));
  const kernels::NormBackward arrays{
      .x = pointer_to(saved.x),
      .y = pointer_to(saved.y),
      .y_gradient = pointer_to(y_gradient),
      .forward_sums = pointer_to<double>(saved.sums),
      .sums = pointer_to<double>(sums),
      .weight_gradient = pointer_to(gradients[1]),
      .bias_gradient = pointer_to(gradients[2]),
      .x_gradient = pointer_to(gradients[0]),
      .residual_gradient = saved.has_residual ? pointer_to(gradients[3]) : nullptr};
  on_device_of(saved.x, [&](auto device) {
    kernels::norm_gradient_sums(device, saved.norm(), arrays);
    sum_over(*saved.pass.group, sums);
    kernels::norm_gradient_apply(device, saved.norm(), arrays);
  });
  return gradients;
}

Tensor tuned_batch_norm(const Pass& pass, const Tensor& x, const NormTensors& norm,
                        Activation activation, const Tensor& residual,
                        std::optional<kernels::PoolShape> pool) {
  Saved saved{
      pass,
      norm,
      activation,
      residual.defined(),
      pool,
      x.detach().contiguous(),
      pool ? x.new_empty({pool->batch, pool->out_height(), pool->out_width(), pool->channels})
           : x.new_empty(x.sizes())};
  if (pass.training())
    saved.sums = x.new_empty({2 * x.size(3) + 1}, x.options().dtype(at::kDouble));
  const Tensor added = residual.defined() ? residual.detach().contiguous() : residual;
  const kernels::NormForward arrays{.x = pointer_to(saved.x),
                                    .residual = pointer_to(added),
                                    .sums = pointer_to<double>(saved.sums),
                                    .y = pointer_to(saved.y)};
  on_device_of(x, [&](auto device) {
    if (pass.training()) {
      kernels::norm_sums(device, saved.norm(), arrays);
      sum_over(*pass.group, saved.sums);
    }
    kernels::norm_apply(device, saved.norm(), arrays);
  });
  if (!pass.training()) return saved.y;
  const Tensor y = saved.y;
  if (pool || activation == Activation::none) saved.y.reset();
  std::vector inputs{x, norm.weight, norm.bias};
  if (residual.defined()) inputs.push_back(residual);
  return with_gradient(y, inputs,
                       [saved](const Tensor& gradient) { return backward(saved, gradient); });
}

}  // namespace

Tensor batch_norm(const Pass& pass, const Tensor& x, const NormTensors& norm, Activation activation,
                  const Tensor& residual) {
  if (pass.form == Form::plain) return plain_batch_norm(pass, x, norm, activation, residual);
  return tuned_batch_norm(pass, x, norm, activation, residual, std::nullopt);
}

Tensor pooled_batch_norm(const Pass& pass, const Tensor& x, const NormTensors& norm,
                         Activation activation, Extent size, Pooling pooling) {
  if (pass.form == Form::plain || !x.is_cpu() || pooling != Pooling::average)
    return pool(pass, batch_norm(pass, x, norm, activation), size, pooling);
  return tuned_batch_norm(pass, x, norm, activation, {}, pool_shape(x, size));
}

}  // namespace hcnn::nn

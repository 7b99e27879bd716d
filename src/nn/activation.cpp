#include <ATen/ops/elu.h>
#include <ATen/ops/leaky_relu.h>

#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {

Tensor activate(const Tensor& x, Activation activation) {
  if (activation == Activation::none) return x;
  return activation == Activation::elu ? at::elu(x)
                                       : at::leaky_relu(x, kernels::negative_slope(activation));
}

Tensor activate_biased(const Pass& pass, const Tensor& x, const Tensor& bias,
                       Activation activation) {
  if (pass.form == Form::plain || !x.is_cpu()) return activate(x.add(bias), activation);
  const kernels::Norm sizes{.batch = x.size(0),
                            .pixels = x.size(1) * x.size(2),
                            .channels = extent_of(x, 3),
                            .activation = activation,
                            .bias = pointer_to(bias)};
  const Tensor y = x.new_empty(x.sizes());
  kernels::bias_apply(kernels::Cpu{}, sizes, {.x = pointer_to(x.contiguous()), .y = pointer_to(y)});
  return with_gradient(y, {x, bias}, [sizes, y](const Tensor& y_gradient) {
    const Tensor gradient = y.new_empty(y.sizes());
    kernels::bias_gradient_apply(kernels::Cpu{}, sizes,
                                 {.x = pointer_to(y),  // which counts for nothing
                                  .y = pointer_to(y),
                                  .y_gradient = pointer_to(y_gradient),
                                  .x_gradient = pointer_to(gradient)});
    return std::vector{gradient, gradient.flatten(1).sum(0).view({-1, sizes.channels}).sum(0)};
  });
}

}  // namespace hcnn::nn

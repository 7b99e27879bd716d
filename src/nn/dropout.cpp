#include "hcnn/kernels/dropout.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>

#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {
namespace {

// A tensor with the operators that dropout_draw uses.
struct Integers {
  Tensor values;

  Integers operator+(const Integers& other) const { return {values + other.values}; }
  Integers operator^(const Integers& other) const { return {values ^ other.values}; }
  Integers operator+(std::int64_t term) const { return {values + term}; }
  Integers operator*(std::int64_t factor) const { return {values * factor}; }
  Integers operator&(std::int64_t mask) const { return {values.bitwise_and(mask)}; }
  Integers operator>>(std::int64_t bits) const { return {values.bitwise_right_shift(bits)}; }
};

}  // namespace

Tensor dropout(const Pass& pass, const Tensor& x, double rate, int layer) {
  if (!pass.training() || rate == 0) return x;
  const Tensor keys = pass.dropout_keys.contiguous();
  const kernels::Dropout mask{.rows = x.size(0),
                              .units = x.numel() / x.size(0),
                              .keys = pointer_to<std::int64_t>(keys),
                              .layer = layer,
                              .rate = rate};
  if (pass.form == Form::plain) {
    const auto draws = kernels::dropout_draw<Integers>(
        {keys.unsqueeze(1)}, {at::arange(mask.units, keys.options())}, layer);
    return x * (draws.values >= mask.threshold()).view(x.sizes()) / (1 - rate);
  }
  const auto apply = [mask, keys](const Tensor& input) {
    const Tensor output = input.new_empty(input.sizes());
    on_device_of(keys, [&](auto device) {
      kernels::drop_out(device, mask, pointer_to(input), pointer_to(output));
    });
    return output;
  };
  return with_gradient(apply(x.contiguous()), {x},
                       [apply](const Tensor& gradient) { return std::vector{apply(gradient)}; });
}

}  // namespace hcnn::nn

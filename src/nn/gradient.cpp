#include "nn/gradient.hpp"

#include <torch/csrc/autograd/custom_function.h>

namespace hcnn::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct Closure : torch::CustomClassHolder {
  at::Tensor output;
  Backward backward;
};

struct Attach : torch::autograd::Function<Attach> {
  static at::Tensor forward(AutogradContext* context, at::TensorList /*inputs*/,
                            const c10::intrusive_ptr<Closure>& closure) {
    context->saved_data["closure"] = c10::IValue::make_capsule(closure);
    return std::exchange(closure->output, {}).variable_data();
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const auto closure =
        c10::static_intrusive_pointer_cast<Closure>(context->saved_data["closure"].toCapsule());
    variable_list result = std::exchange(closure->backward, {})(gradients.front().contiguous());
    result.emplace_back();  // for the closure argument
    return result;
  }
};

}  // namespace

at::Tensor with_gradient(const at::Tensor& output, at::TensorList inputs, Backward backward) {
  if (!at::GradMode::is_enabled()) return output;
  const auto closure = c10::make_intrusive<Closure>();
  closure->output = output;
  closure->backward = std::move(backward);
  return Attach::apply(inputs, closure);
}

}  // namespace hcnn::nn

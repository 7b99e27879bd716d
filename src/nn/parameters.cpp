#include "hcnn/nn/parameters.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>

namespace hcnn::nn {

const at::Tensor& Parameters::declare(Parameter parameter) {
  return parameters_.emplace_back(std::move(parameter)).value;
}

const at::Tensor& Parameters::named(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) throw std::logic_error("no tensor is named " + std::string(name));
  return found->value;
}

std::map<std::string, at::Tensor> Parameters::parts_of(const at::Tensor& whole,
                                                       const std::string& prefix) const {
  std::map<std::string, at::Tensor> parts;
  for (const Parameter& parameter : parameters_) {
    const std::int64_t offset = parameter.value.storage_offset();
    if (offset < whole.numel())
      parts[prefix + parameter.name] =
          whole.narrow(0, offset, parameter.value.numel()).view(parameter.shape);
  }
  return parts;
}

Range Parameters::range_of(Kind kind) const {
  Range range;
  for (const Parameter& parameter : parameters_) {
    const std::int64_t size = c10::multiply_integers(parameter.shape);
    if (parameter.kind < kind) range.begin += size;
    if (parameter.kind <= kind) range.end += size;
  }
  return range;
}

void Parameters::allocate(const at::TensorOptions& options) {
  flat_ = at::zeros({range_of(Kind::statistic).end}, options);
  learned_.clear();
  std::int64_t offset = 0;
  for (const Kind kind : {Kind::decayed, Kind::undecayed, Kind::statistic}) {
    for (Parameter& parameter : parameters_) {
      if (parameter.kind != kind) continue;
      const std::int64_t size = c10::multiply_integers(parameter.shape);
      // To autograd each is a tensor by itself, which a change to its neighbours does not touch.
      parameter.value = flat_.narrow(0, offset, size).view(parameter.shape).variable_data();
      offset += size;
      if (kind != Kind::statistic) learned_.push_back(parameter.value.requires_grad_());
    }
  }
}

void Parameters::initialise(Random random) {
  for (const Parameter& parameter : parameters_) {
    const at::Tensor values = at::empty(parameter.shape, at::kFloat);
    std::generate_n(values.data_ptr<float>(), values.numel(),
                    [&] { return static_cast<float>(parameter.draw(random)); });
    parameter.value.detach().copy_(values);
  }
}

}  // namespace hcnn::nn

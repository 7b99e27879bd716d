#include "nn/layers.hpp"

#include <ATen/ops/linear.h>

#include <cmath>

namespace hcnn::nn {
namespace {

// As in the code of the paper's authors.
auto conv_draw(Extent kernel, int out) {
  const double deviation = std::sqrt(2.0 / (9.0 * kernel.height * kernel.width * out));
  return [deviation](Random& random) { return deviation * random.normal(); };
}

}  // namespace

const Tensor& declare_uniform(Parameters& parameters, std::string name,
                              std::vector<std::int64_t> shape, int inputs, Kind kind) {
  const auto draw = [inputs](Random& random) {
    return (2 * random.uniform() - 1) / std::sqrt(inputs);
  };
  return parameters.declare({std::move(name), kind, std::move(shape), draw});
}

const Tensor& declare_sparse_conv(Parameters& parameters, const std::string& name, Extent kernel,
                                  int in, int out) {
  return parameters.declare({name + ".weight",
                             Kind::decayed,
                             {kernel.height, kernel.width, in, out},
                             conv_draw(kernel, out)});
}

Layer conv_layer(Parameters& parameters, const std::string& name, Extent kernel, int in, int out) {
  const Tensor& weight = parameters.declare({name + ".weight",
                                             Kind::decayed,
                                             {out, kernel.height, kernel.width, in},
                                             conv_draw(kernel, out)});
  return [&weight](const Pass& pass, const Tensor& x) { return conv(pass, x, weight); };
}

Layer linear_layer(Parameters& parameters, const std::string& name, int in, int out, Kind kind) {
  const Tensor& weight = declare_uniform(parameters, name + ".weight", {out, in}, in, kind);
  const Tensor& bias = declare_uniform(parameters, name + ".bias", {out}, in);
  return [&weight, &bias](const Pass& /*pass*/, const Tensor& x) {
    return at::linear(x, weight, bias);
  };
}

Layer pool_layer(Extent size, Pooling pooling) {
  return [=](const Pass& pass, const Tensor& x) { return pool(pass, x, size, pooling); };
}

Layer dropout_layer(double rate, int number) {
  return [=](const Pass& pass, const Tensor& x) { return dropout(pass, x, rate, number); };
}

Layer activation_layer(Activation activation) {
  return [activation](const Pass& /*pass*/, const Tensor& x) { return activate(x, activation); };
}

Layer flatten_layer() {
  return [](const Pass& /*pass*/, const Tensor& x) { return x.flatten(1); };
}

Layer chain(std::vector<Layer> layers) {
  return [layers = std::move(layers)](const Pass& pass, Tensor x) {
    for (const Layer& layer : layers) x = layer(pass, x);
    return x;
  };
}

NormLayer::NormLayer(Parameters& parameters, const std::string& name, int channels,
                     Activation activation)
    : weight_(&parameters.declare({name + ".weight", Kind::undecayed, {channels}, constant(1)})),
      bias_(&parameters.declare({name + ".bias", Kind::undecayed, {channels}, constant(0)})),
      mean_(
          &parameters.declare({name + ".running_mean", Kind::statistic, {channels}, constant(0)})),
      variance_(
          &parameters.declare({name + ".running_var", Kind::statistic, {channels}, constant(1)})),
      activation_(activation) {}

}  // namespace hcnn::nn

// Operations together with the parameters that they declare.
#pragma once

#include <string>

#include "hcnn/nn/network.hpp"

namespace hcnn::nn {

inline auto constant(double value) {
  return [value](Random& /*random*/) { return value; };
}

// A tensor that starts uniform within 1 / sqrt(inputs).
const Tensor& declare_uniform(Parameters& parameters, std::string name,
                              std::vector<std::int64_t> shape, int inputs,
                              Kind kind = Kind::undecayed);

const Tensor& declare_sparse_conv(Parameters& parameters, const std::string& name, Extent kernel,
                                  int in, int out);
Layer conv_layer(Parameters& parameters, const std::string& name, Extent kernel, int in, int out);
Layer linear_layer(Parameters& parameters, const std::string& name, int in, int out,
                   Kind kind = Kind::undecayed);
Layer pool_layer(Extent size, Pooling pooling);
Layer dropout_layer(double rate, int number);
Layer activation_layer(Activation activation);
Layer flatten_layer();

// Each layer in turn. None at all is the identity.
Layer chain(std::vector<Layer> layers);

class NormLayer {
 public:
  NormLayer(Parameters& parameters, const std::string& name, int channels, Activation activation);

  Tensor operator()(const Pass& pass, const Tensor& x, const Tensor& residual = {}) const {
    return batch_norm(pass, x, tensors(), activation_, residual);
  }

  [[nodiscard]] NormTensors tensors() const { return {*weight_, *bias_, *mean_, *variance_}; }

 private:
  const Tensor* weight_;
  const Tensor* bias_;
  const Tensor* mean_;
  const Tensor* variance_;
  Activation activation_;
};

}  // namespace hcnn::nn

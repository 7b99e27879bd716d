// A network: from sparse images to logits.
#pragma once

#include <functional>

#include "hcnn/nn/images.hpp"
#include "hcnn/nn/ops.hpp"
#include "hcnn/nn/parameters.hpp"
#include "hcnn/nn/runtime.hpp"
#include "hcnn/nn/spec.hpp"
#include "hcnn/nn/views.hpp"

namespace hcnn::nn {

using Layer = std::function<Tensor(const Pass&, const Tensor&)>;

class Network {
 public:
  // Its values are zero until they are initialised or loaded.
  explicit Network(Spec spec, const Device& device = {});
  Network(const Network&) = delete;  // layers point into the parameters
  Network& operator=(const Network&) = delete;

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  Parameters& parameters() { return parameters_; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Views& views() const { return views_; }
  void set_temperature(double temperature) { spec_.temperature = temperature; }

  // Takes from the training windows, the given rows of `images`, what the model does not learn by
  // gradient. It follows Parameters::initialise.
  void adapt(const Images& images, const Tensor& rows) const;

  // `images` is int16 [batch, height, width]. Returns [batch, classes].
  [[nodiscard]] Tensor logits(Pass pass, const Tensor& images) const;

  // The same over the strands that it reads, and at its temperature.
  [[nodiscard]] Tensor predicted_logits(const Tensor& images) const;

 private:
  Spec spec_;
  Device device_;
  Views views_;
  Parameters parameters_;
  Layer layers_;
};

}  // namespace hcnn::nn

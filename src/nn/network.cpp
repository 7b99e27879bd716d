#include "hcnn/nn/network.hpp"

#include "nn/models.hpp"

namespace hcnn::nn {

Network::Network(Spec spec, const Device& device)
    : spec_(std::move(spec)), device_(device), layers_(build_hcnn(spec_, parameters_)) {
  parameters_.allocate(at::dtype(at::kFloat).device(device.where));
}

Tensor Network::logits(Pass pass, const Tensor& images) const {
  pass.in_bfloat16 = device_.precision == Precision::bf16;
  return layers_(pass, images);
}

}  // namespace hcnn::nn

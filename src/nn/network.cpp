#include "hcnn/nn/network.hpp"

#include "nn/models.hpp"

namespace hcnn::nn {

Network::Network(Spec spec, const at::TensorOptions& options)
    : spec_(std::move(spec)), layers_(build_hcnn(spec_, parameters_)) {
  parameters_.allocate(options);
}

}  // namespace hcnn::nn

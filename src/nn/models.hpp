// Each model declares its parameters and returns its layers.
#pragma once

#include "hcnn/nn/network.hpp"

namespace hcnn::nn {

Layer build_hcnn(const Spec& spec, Parameters& parameters);

}  // namespace hcnn::nn

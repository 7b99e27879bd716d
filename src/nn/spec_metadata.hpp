// A Spec as the metadata of a safetensors file, where every value is text.
#pragma once

#include <map>
#include <string>

#include "hcnn/nn/spec.hpp"

namespace hcnn::nn {

std::map<std::string, std::string> metadata_of(const Spec& spec);

// Throws InputError for metadata that it cannot use.
Spec spec_from(const std::map<std::string, std::string>& metadata);

}  // namespace hcnn::nn

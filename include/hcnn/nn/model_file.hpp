// The model file, whose layout docs/formats.md gives.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "hcnn/io/safetensors.hpp"
#include "hcnn/nn/network.hpp"

namespace hcnn::nn {

// Where a model came from.
struct Origin {
  std::string dataset_hash;
  int fold = 0;
  std::string ensemble;  // its name, if the model is a member of one
};

struct LoadedModel {
  std::unique_ptr<Network> network;
  Origin origin;
};

FloatArray array_of(const Tensor& tensor);

// Copies the array `name` of `file`, which was read from `path`. Throws InputError unless it fits.
void fill_from(TensorFile& file, const std::filesystem::path& path, const std::string& name,
               const Tensor& tensor);

void save_model(const std::filesystem::path& path, const Network& network, const Origin& origin);

// Throws InputError for a file that is damaged, foreign or of a newer version.
LoadedModel load_model(const std::filesystem::path& path, const Device& device = {});

}  // namespace hcnn::nn

// The model file, whose layout docs/formats.md gives.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "hcnn/nn/network.hpp"

namespace hcnn::nn {

// Where a model came from.
struct Origin {
  std::string dataset_hash;
  int fold = 0;
};

struct LoadedModel {
  std::unique_ptr<Network> network;
  Origin origin;
};

void save_model(const std::filesystem::path& path, const Network& network, const Origin& origin);

// Throws InputError for a file that is damaged, foreign or of a newer version.
LoadedModel load_model(const std::filesystem::path& path, const Device& device = {});

}  // namespace hcnn::nn

#include "hcnn/nn/model_file.hpp"

#include <ATen/ops/from_blob.h>

#include "hcnn/base/error.hpp"
#include "hcnn/io/safetensors.hpp"
#include "nn/spec_metadata.hpp"

namespace hcnn::nn {
namespace {

FileFormat model_format() { return {.name = "hcnn-model", .version = 2}; }

}  // namespace

FloatArray array_of(const Tensor& tensor) {
  const Tensor values = tensor.detach().cpu();
  const auto* const first = values.const_data_ptr<float>();
  return {values.sizes().vec(), {first, first + values.numel()}};
}

void fill_from(TensorFile& file, const std::filesystem::path& path, const std::string& name,
               const Tensor& tensor) {
  FloatArray& array = file.arrays[name];
  if (array.shape != tensor.sizes() || std::ssize(array.values) != tensor.numel()) {
    refuse("{}: tensor {} is missing or of the wrong shape; train the model again", path.string(),
           name);
  }
  tensor.detach().copy_(at::from_blob(array.values.data(), array.shape, at::kFloat));
}

void save_model(const std::filesystem::path& path, const Network& network, const Origin& origin) {
  TensorFile file{.metadata = metadata_of(network.spec())};
  file.metadata["dataset_hash"] = origin.dataset_hash;
  file.metadata["fold"] = std::to_string(origin.fold);
  file.metadata["ensemble"] = origin.ensemble;
  for (const Parameter& parameter : network.parameters().all())
    file.arrays[parameter.name] = array_of(parameter.value);
  write_safetensors(path, model_format(), std::move(file));
}

LoadedModel load_model(const std::filesystem::path& path, const Device& device) {
  TensorFile file = read_safetensors(path, model_format());
  LoadedModel model;
  try {
    model.origin = {file.metadata.at("dataset_hash"), std::stoi(file.metadata.at("fold")),
                    file.metadata["ensemble"]};
    model.network = std::make_unique<Network>(spec_from(file.metadata), device);
  } catch (const InputError& error) {
    refuse("{}: describes a model that this program does not know ({}); upgrade hcnn",
           path.string(), error.what());
  }
  for (const Parameter& parameter : model.network->parameters().all())
    fill_from(file, path, parameter.name, parameter.value);
  return model;
}

}  // namespace hcnn::nn

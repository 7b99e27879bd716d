#include "nn/spec_metadata.hpp"

#include <nlohmann/json.hpp>

#include "hcnn/base/names.hpp"

template <hcnn::Named Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json& text, Enum value) { text = hcnn::name_of(value); }
  static void from_json(const json& text, Enum& value) {
    value = hcnn::from_name<Enum>(text.get<std::string>());
  }
};

namespace hcnn::nn {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Architecture, conv1_kernel, conv1_channels,
                                                conv2_kernel, conv2_channels, pooling, activation,
                                                dropout, channels, blocks, bins, support_vectors,
                                                features)

std::map<std::string, std::string> metadata_of(const Spec& spec) {
  const json encoding{
      {"k", spec.encoding.k}, {"curve", spec.encoding.curve}, {"length", spec.encoding.length}};
  return {{"model", name_of(spec.model)},
          {"architecture", json(spec.architecture).dump()},
          {"encoding", encoding.dump()},
          {"classes", json(spec.classes).dump()},
          {"both_strands", json(spec.both_strands).dump()},
          {"temperature", json(spec.temperature).dump()}};
}

Spec spec_from(const std::map<std::string, std::string>& metadata) {
  try {
    const json encoding = json::parse(metadata.at("encoding"));
    Spec spec{.model = from_name<Model>(metadata.at("model")),
              .architecture = json::parse(metadata.at("architecture")),
              .encoding = {.k = encoding.at("k"),
                           .curve = encoding.at("curve"),
                           .length = encoding.at("length")},
              .classes = json::parse(metadata.at("classes"))};
    if (metadata.at("format_version") != "1") {
      spec.both_strands = json::parse(metadata.at("both_strands"));
      spec.temperature = json::parse(metadata.at("temperature"));
    }
    validate(spec.encoding);
    return spec;
  } catch (const json::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace hcnn::nn

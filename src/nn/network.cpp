#include "hcnn/nn/network.hpp"

#include "nn/models.hpp"

namespace hcnn::nn {

namespace {

Layer build(const Spec& spec, Parameters& parameters) {
  constexpr std::array kBuilders{build_hcnn, build_hcnn, build_seq_cnn, build_bilstm, build_svm};
  static_assert(kBuilders.size() == names_of(Model{}).size());
  return kBuilders.at(static_cast<std::size_t>(spec.model))(spec, parameters);
}

}  // namespace

Network::Network(Spec spec, const Device& device)
    : spec_(std::move(spec)), device_(device), layers_(build(spec_, parameters_)) {
  parameters_.allocate(at::dtype(at::kFloat).device(device.where));
}

void Network::adapt(const Images& images, const Tensor& rows) const {
  if (spec_.model == Model::lstm) choose_counted_kmers(*this, images, rows);
}

Tensor Network::logits(Pass pass, const Tensor& images) const {
  pass.in_bfloat16 = device_.precision == Precision::bf16;
  return layers_(pass, images);
}

}  // namespace hcnn::nn

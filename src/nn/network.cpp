#include "hcnn/nn/network.hpp"

#include "nn/models.hpp"

namespace hcnn::nn {

namespace {

Layer build(const Spec& spec, Parameters& parameters) {
  constexpr std::array kBuilders{build_hcnn,   build_hcnn, build_seq_cnn,
                                 build_bilstm, build_svm,  build_dilated};
  static_assert(kBuilders.size() == names_of(Model{}).size());
  return kBuilders.at(static_cast<std::size_t>(spec.model))(spec, parameters);
}

}  // namespace

Network::Network(Spec spec, const Device& device)
    : spec_(std::move(spec)),
      device_(device),
      views_(spec_.encoding, device.where),
      layers_(build(spec_, parameters_)) {
  parameters_.allocate(at::dtype(at::kFloat).device(device.where));
}

void Network::adapt(const Images& images, const Tensor& rows) const {
  if (spec_.model == Model::lstm) choose_counted_kmers(*this, images, rows);
}

Tensor Network::logits(Pass pass, const Tensor& images) const {
  pass.in_bfloat16 = device_.precision == Precision::bf16;
  return layers_(pass, images);
}

Tensor Network::predicted_logits(const Tensor& images) const {
  const Tensor forward = logits({}, images);
  if (!spec_.both_strands) return forward.div(spec_.temperature);
  return forward.add(logits({}, views_.other_strand(Form::tuned, images)))
      .div_(2 * spec_.temperature);
}

}  // namespace hcnn::nn

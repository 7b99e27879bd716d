#include "hcnn/nn/svm.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linear.h>

#include "nn/layers.hpp"
#include "nn/models.hpp"

namespace hcnn::nn {

std::int64_t svm_feature_count(const Encoding& encoding) {
  return encoding.k == 1 ? 4 * encoding.length : encoding.channels() / 4 * 5;
}

Tensor svm_features(const Tensor& images, const Encoding& encoding) {
  const Tensor pixels = images.flatten(1);
  if (encoding.k == 1)
    return pixels.unsqueeze(2).eq(at::arange(4, pixels.options())).flatten(1).to(at::kFloat);
  const Tensor counts = count_values(pixels, encoding.channels() + 1).slice(1, 0, -1);
  return at::cat({counts, counts.unflatten(1, {-1, 4}).sum(2)}, 1);
}

Layer build_svm(const Spec& spec, Parameters& parameters) {
  const std::int64_t features = spec.architecture.features;
  const std::int64_t vectors = spec.architecture.support_vectors;
  const std::int64_t classes = std::ssize(spec.classes);
  const auto declare = [&](const char* name, Kind kind,
                           std::vector<std::int64_t> shape) -> const Tensor& {
    return parameters.declare({name, kind, std::move(shape), constant(0)});
  };
  const Tensor& index = declare("feature_index", Kind::statistic, {features});
  const Tensor& mean = declare("feature_mean", Kind::statistic, {features});
  const Tensor& scale = declare("feature_scale", Kind::statistic, {features});
  const Tensor& support = declare("support_vectors", Kind::undecayed, {vectors, features});
  const Tensor& coefficients =
      declare("coefficients", Kind::undecayed, {vectors, classes, classes});
  const Tensor& offsets = declare("offsets", Kind::undecayed, {classes, classes});
  const Tensor& temperature = declare("temperature", Kind::undecayed, {1});
  return [&, classes, encoding = spec.encoding](const Pass& /*pass*/, const Tensor& images) {
    const Tensor x =
        (svm_features(images, encoding).index_select(1, index.to(at::kLong)) - mean) * scale;
    const Tensor kernel =
        at::linear(2 * x, support, -support.square().sum(1)).sub_(x.square().sum(1, true)).exp_();
    const Tensor margins =
        kernel.matmul(coefficients.flatten(1)).view({-1, classes, classes}) + offsets;
    return margins.masked_fill(at::eye(classes, x.options().dtype(at::kBool)), HUGE_VALF).amin(2) /
           temperature;
  };
}

}  // namespace hcnn::nn

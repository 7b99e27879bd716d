// The bidirectional LSTM of the paper's Table 8.
#include <ATen/ops/bincount.h>
#include <ATen/ops/cat.h>

#include "nn/layers.hpp"
#include "nn/models.hpp"

namespace hcnn::nn {
namespace {

constexpr int kMostKmersCounted = 100;
constexpr int kTokens = 256;
constexpr int kWidth = 32;

bool reads_counts(const Spec& spec) { return spec.encoding.k > 1; }

// From an image to a list of tokens: the counts of the commonest k-mers, or with k = 1 the bases.
Layer tokens_layer(const Spec& spec, Parameters& parameters) {
  if (!reads_counts(spec)) return chain({});
  const int counted = std::min(kMostKmersCounted, spec.encoding.channels());
  const Tensor& kmers =
      parameters.declare({"counted_kmers", Kind::statistic, {counted}, constant(0)});
  return [&kmers, channels = spec.encoding.channels()](const Pass& /*pass*/, const Tensor& image) {
    const Tensor counts =
        count_values(image.flatten(1), channels + 1).index_select(1, kmers.to(at::kLong));
    return counts.clamp_max(kTokens - 1).to(at::kShort).unsqueeze(1);
  };
}

// Both directions over [batch, steps, in], joined. With `last_only`, just where each ends.
Layer bilstm_layer(Parameters& parameters, const std::string& name, int in, int hidden,
                   bool last_only) {
  const auto direction = [&](const std::string& prefix, bool reversed) -> Layer {
    const std::int64_t gates = std::int64_t{4} * hidden;
    const Tensor& input =
        declare_uniform(parameters, prefix + ".input_weight", {gates, in}, hidden);
    const Tensor& recurrent =
        declare_uniform(parameters, prefix + ".recurrent_weight", {gates, hidden}, hidden);
    const Tensor& bias = declare_uniform(parameters, prefix + ".bias", {gates}, hidden);
    return [&, reversed, last_only](const Pass& pass, const Tensor& x) {
      const Tensor y = lstm(pass, x, {input, recurrent, bias}, reversed);
      return last_only ? y.select(1, reversed ? 0 : -1) : y;
    };
  };
  const Layer forward = direction(name + ".forward", false);
  const Layer backward = direction(name + ".backward", true);
  return [=](const Pass& pass, const Tensor& x) {
    return at::cat({forward(pass, x), backward(pass, x)}, -1);
  };
}

}  // namespace

Layer build_bilstm(const Spec& spec, Parameters& parameters) {
  const Layer tokens = tokens_layer(spec, parameters);
  const Tensor& embedding = parameters.declare({"embedding.weight",
                                                Kind::undecayed,
                                                {1, 1, reads_counts(spec) ? kTokens : 5, kWidth},
                                                [](Random& random) { return random.normal(); }});
  const Tensor& weight =
      declare_uniform(parameters, "conv.weight", {kWidth, 1, 3, kWidth}, 3 * kWidth);
  const Tensor& bias = declare_uniform(parameters, "conv.bias", {kWidth}, 3 * kWidth);
  const Layer front = [&](const Pass& pass, const Tensor& list) {
    const Tensor x = conv(pass, sparse_conv(pass, list, embedding), weight);
    return activate(pool(pass, x, {1, 2}, Pooling::max).add(bias), Activation::relu).squeeze(1);
  };
  return chain({tokens, front, bilstm_layer(parameters, "lstm1", kWidth, 100, false),
                bilstm_layer(parameters, "lstm2", 200, 128, true), dropout_layer(0.3, 1),
                linear_layer(parameters, "linear", 256, static_cast<int>(spec.classes.size()))});
}

void choose_counted_kmers(const Network& network, const Images& images, const Tensor& rows) {
  if (!reads_counts(network.spec())) return;
  constexpr std::int64_t kRowsAtOnce = 4096;
  const int channels = network.spec().encoding.channels();
  const Tensor totals = rows.new_zeros({channels + 1}).cpu();
  for (const Tensor& some : rows.split(kRowsAtOnce)) {
    totals.add_(at::bincount(images(some).flatten().cpu(), {}, channels + 1));
  }
  const Tensor& kmers = network.parameters().named("counted_kmers");
  kmers.copy_(totals.slice(0, 0, channels)
                  .argsort(/*stable=*/true, 0, /*descending=*/true)
                  .slice(0, 0, kmers.size(0)));
}

}  // namespace hcnn::nn

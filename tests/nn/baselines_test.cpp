// Holds Seq-CNN, the BiLSTM and the dilated network to stock ATen layers.
#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/avg_pool1d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv1d.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/full.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/max_pool1d.h>
#include <ATen/ops/one_hot.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <torch/csrc/autograd/autograd.h>

#include "hcnn/base/parallel.hpp"
#include "hcnn/nn/network.hpp"
#include "hcnn/nn/predict.hpp"
#include "support/dna.hpp"
#include "support/tensors.hpp"

namespace hcnn::test {
namespace {

using at::Tensor;

nn::Spec spec_of(nn::Model model, int k, int length) {
  return {.model = model, .encoding = {k, Curve::line, length}, .classes = {"a", "b"}};
}

Tensor one_hot(const nn::Network& network, const Tensor& images) {
  return at::one_hot(images.squeeze(1).to(at::kLong), network.spec().encoding.channels() + 1)
      .slice(2, 0, -1)
      .to(at::kFloat);
}

Tensor linear(const nn::Network& network, const std::string& name, const Tensor& x) {
  return at::linear(x, network.parameters().named(name + ".weight"),
                    network.parameters().named(name + ".bias"));
}

Tensor dense_seq_cnn(const nn::Network& network, const Tensor& images) {
  const auto named = [&](const char* name) { return network.parameters().named(name); };
  const auto pool = [](const Tensor& x, int stride) {
    return at::max_pool1d(x, std::min<std::int64_t>(3, x.size(2)), stride, 0, 1, true);
  };
  Tensor x = one_hot(network, images).transpose(1, 2);
  x = pool(at::elu(at::conv1d(x, named("conv1.weight")[0].permute({2, 1, 0}), named("conv1.bias"),
                              2, 3)),
           3);
  x = pool(at::elu(at::conv1d(x, named("conv2.weight").squeeze(1).transpose(1, 2),
                              named("conv2.bias"), 2, 2)),
           2);
  return linear(network, "linear2",
                at::elu(linear(network, "linear1", x.transpose(1, 2).flatten(1))));
}

Tensor stock_bilstm(const nn::Network& network, const Tensor& images) {
  const auto named = [&](const std::string& name) { return network.parameters().named(name); };
  Tensor tokens = images.squeeze(1);
  if (network.spec().encoding.k > 1) {
    const Tensor counts = one_hot(network, images).sum(1);
    tokens = counts.index_select(1, counts.sum(0).argsort(true, 0, true).slice(0, 0, 100));
  }
  Tensor x = named("embedding.weight")[0][0].index({tokens.to(at::kLong)}).transpose(1, 2);
  x = at::conv1d(x, named("conv.weight").squeeze(1).transpose(1, 2), named("conv.bias"), 1, 1)
          .relu();
  x = at::max_pool1d(x, 2, 2, 0, 1, true).transpose(1, 2);
  Tensor last;
  for (const std::string layer : {"lstm1", "lstm2"}) {
    std::vector<Tensor> weights;
    for (const std::string& name : {layer + ".forward", layer + ".backward"}) {
      weights.insert(weights.end(),
                     {named(name + ".input_weight"), named(name + ".recurrent_weight"),
                      named(name + ".bias"), named(name + ".bias").detach() * 0});
    }
    const Tensor zeros = x.new_zeros({2, x.size(0), weights[1].size(1)});
    std::tie(x, last, std::ignore) =
        at::lstm(x, {zeros, zeros}, weights, true, 1, 0, true, true, true);
  }
  return linear(network, "linear", at::cat(last.unbind(), 1));
}

// For 500 bases, in training.
Tensor dense_dilated(const nn::Network& network, const Tensor& images) {
  const auto named = [&](const std::string& name) { return network.parameters().named(name); };
  const auto norm = [&](const std::string& name, const Tensor& x) {
    return at::batch_norm(x, named(name + ".weight"), named(name + ".bias"), {}, {}, true, 0, 1e-3,
                          false);
  };
  Tensor x = at::conv1d(one_hot(network, images).transpose(1, 2),
                        named("conv1.weight")[0].permute({2, 1, 0}), {}, 1, 4);
  x = norm("norm1", at::max_pool1d(x, 8, 8, 0, 1, true)).relu();
  for (int i = 0; i < 5; ++i) {
    const std::string block = "block" + std::to_string(i + 1);
    const Tensor weight = named(block + ".conv.weight").squeeze(1).transpose(1, 2);
    x = (x + norm(block + ".norm", at::conv1d(x, weight, {}, 1, 1 << i, 1 << i))).relu();
  }
  const Tensor means = at::avg_pool1d(x, 13, 13, 0, true, false).transpose(1, 2).flatten(1);
  return linear(network, "linear", at::cat({means, at::max_pool1d(x, 63).squeeze(2)}, 1));
}

void expect_twin(const nn::Spec& spec, Tensor (*twin)(const nn::Network&, const Tensor&)) {
  SCOPED_TRACE(spec.encoding.length);
  at::manual_seed(0);
  nn::Network network(spec);
  network.parameters().initialise(seeded(1));
  const Tensor images =
      at::randint(spec.encoding.channels() + 1, {5, 1, spec.encoding.kmers()}, at::kShort);
  network.adapt(nn::resident_images(images), at::arange(5));
  const Tensor weights = at::randn({5, 2});
  const auto results = [&](const Tensor& logits) {
    auto all = torch::autograd::grad({(logits * weights).sum()}, network.parameters().learned());
    all.push_back(logits);
    return all;
  };
  const auto solo = solo_communicator();
  const nn::Pass training{.group = solo.get(), .live = at::full({1}, 5, at::kLong)};
  const auto actual =
      results(network.logits(spec.architecture.dropout == 0 ? training : nn::Pass(), images));
  const auto expected = results(twin(network, images));
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_TRUE(close(actual[i], expected[i], 1e-4)) << i;
}

TEST(SeqCnn, HasTheLogitsAndGradientsOfTheDenseModelAtAnyLength) {
  for (int length = 4; length < 45; ++length)
    expect_twin(spec_of(nn::Model::seq_cnn, 4, length), dense_seq_cnn);
  expect_twin(spec_of(nn::Model::seq_cnn, 4, 500), dense_seq_cnn);
}

TEST(BiLstm, HasTheLogitsAndGradientsOfTheStockModel) {
  expect_twin(spec_of(nn::Model::lstm, 4, 500), stock_bilstm);
  expect_twin(spec_of(nn::Model::lstm, 1, 61), stock_bilstm);
}

TEST(Dilated, HasTheLogitsAndGradientsOfTheDenseModel) {
  nn::Spec spec = spec_of(nn::Model::dilated, 1, 500);
  spec.architecture.dropout = 0;
  expect_twin(spec, dense_dilated);
}

TEST(Prediction, GivesEachRowItsOwnLogitsHoweverThreadsShareThem) {
  nn::Network network(spec_of(nn::Model::dilated, 1, 500));
  network.parameters().initialise(seeded(1));
  at::manual_seed(0);
  const Tensor images = at::randint(5, {600, 1, 500}, at::kShort);
  const Tensor expected = network.logits({.form = nn::Form::plain}, images).detach();
  const int before = thread_count();
  for (const int threads : {1, 3}) {
    set_thread_count(threads);
    EXPECT_EQ(nn::window_logits(network, nn::resident_images(images), at::arange(0)).size(0), 0);
    for (const int count : {1, 2, 4, 1000}) {
      const Tensor rows = at::randint(600, {count}, at::kLong);
      EXPECT_TRUE(close(nn::window_logits(network, nn::resident_images(images), rows),
                        expected.index_select(0, rows), 1e-4))
          << threads << " threads, " << count << " rows";
    }
  }
  set_thread_count(before);
}

TEST(Baselines, HaveTheSizesThatTheirTablesGive) {
  const auto size = [](nn::Model model) {
    return nn::Network(spec_of(model, 4, 500)).parameters().count();
  };
  EXPECT_EQ(size(nn::Model::seq_hcnn), 963'796);
  EXPECT_EQ(size(nn::Model::seq_cnn),
            (7 * 256 + 1) * 60 + (5 * 60 + 1) * 30 + (21 * 30 + 1) * 100 + 101 * 2);
  EXPECT_EQ(size(nn::Model::lstm) / 1000, 455);
}

}  // namespace
}  // namespace hcnn::test

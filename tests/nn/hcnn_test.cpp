// Holds HCNN to a dense model of stock ATen layers, written apart from the project's operations.
#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/full.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/one_hot.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <torch/csrc/autograd/autograd.h>

#include <map>

#include "hcnn/nn/model_file.hpp"
#include "support/dna.hpp"
#include "support/files.hpp"
#include "support/gpu.hpp"
#include "support/tensors.hpp"

namespace hcnn::test {
namespace {

using at::Tensor;

struct Dense {
  std::map<std::string, Tensor> named;
  bool training = true;
  bool flat = false;

  Tensor conv(const std::string& name, const Tensor& x) {
    const Tensor weight = named.at(name + ".weight");
    return at::conv2d(x,
                      name == "conv1" ? weight.permute({3, 2, 0, 1}) : weight.permute({0, 3, 1, 2}),
                      {}, {1, 1}, "same");
  }

  Tensor norm(const std::string& name, const Tensor& x) {
    return at::batch_norm(x, named.at(name + ".weight"), named.at(name + ".bias"),
                          named.at(name + ".running_mean"), named.at(name + ".running_var"),
                          training, 0.65, 1e-3, false);
  }

  Tensor linear(const std::string& name, const Tensor& x) {
    return at::linear(x, named.at(name + ".weight"), named.at(name + ".bias"));
  }

  [[nodiscard]] Tensor pool(const Tensor& x) const {
    const std::vector<std::int64_t> cells =
        flat ? std::vector<std::int64_t>{1, 4} : std::vector<std::int64_t>{2, 2};
    return at::avg_pool2d(x, cells, cells, {0, 0}, true, false);
  }

  Tensor shortcut(const std::string& name, const Tensor& x) {
    return x.size(1) == 32 ? x : conv(name + ".shortcut", x);
  }

  Tensor residual(const std::string& name, const Tensor& x) {
    const Tensor link = at::elu(norm(name + ".norm1", conv(name + ".conv1", x)));
    return at::elu(norm(name + ".norm2", conv(name + ".conv2", link)) + shortcut(name, x));
  }

  Tensor block(const std::string& name, const Tensor& x) {
    return at::elu(norm(name + ".norm", residual(name + ".residual1", x) +
                                            residual(name + ".residual2", x) + shortcut(name, x)));
  }

  Tensor logits(const Tensor& images, int channels) {
    Tensor x = at::one_hot(images.to(at::kLong), channels + 1)
                   .slice(3, 0, channels)
                   .permute({0, 3, 1, 2})
                   .to(at::kDouble);
    x = pool(at::elu(norm("norm2", conv("conv2", norm("norm1", conv("conv1", x))))));
    x = pool(block("block2", block("block1", x)));
    x = pool(block("block5", block("block4", block("block3", x))));
    x = pool(at::elu(norm("norm3", x))).permute({0, 2, 3, 1}).flatten(1);
    return linear("linear3", at::elu(linear("linear2", at::elu(linear("linear1", x)))));
  }
};

void expect_dense_twin(const Encoding& encoding, nn::Form form, const nn::Device& device) {
  SCOPED_TRACE(testing::Message() << "length " << encoding.length << ", form "
                                  << static_cast<int>(form));
  at::manual_seed(0);
  const bool flat = encoding.curve == Curve::line;
  nn::Network network({.model = flat ? nn::Model::seq_hcnn : nn::Model::hcnn,
                       .architecture = {.dropout = 0},
                       .encoding = encoding,
                       .classes = {"a", "b", "c"}},
                      device);
  network.parameters().initialise(seeded(1));
  Dense dense{.flat = flat};
  for (const nn::Parameter& parameter : network.parameters().all()) {
    const bool learned = parameter.kind != nn::Kind::statistic;
    if (parameter.kind == nn::Kind::undecayed)
      parameter.value.detach().add_(at::randn(parameter.shape).to(device.where), 0.1);
    dense.named[parameter.name] =
        parameter.value.detach().cpu().to(at::kDouble).requires_grad_(learned);
  }
  const Encoder encoder(encoding);
  const Tensor images =
      at::randint(encoding.channels() + 1, {6, encoder.height(), encoder.width()}, at::kShort);
  const auto solo = solo_communicator();
  const Tensor actual = network.logits(
      {.form = form, .group = solo.get(), .live = at::full({1}, 6, at::kLong).to(device.where)},
      images.to(device.where));
  const Tensor expected = dense.logits(images, encoding.channels());
  EXPECT_TRUE(close(actual, expected, 1e-4));

  const Tensor weights = at::randn(actual.sizes());
  torch::autograd::backward(
      {(actual * weights.to(device.where)).sum(), (expected * weights).sum()});
  for (const nn::Parameter& parameter : network.parameters().all()) {
    const Tensor& twin = dense.named[parameter.name];
    EXPECT_TRUE(parameter.kind == nn::Kind::statistic
                    ? close(parameter.value, twin, 1e-4, 1e-6)
                    : close(parameter.value.grad(), twin.grad(), 3e-4, 1e-5))
        << parameter.name;
  }
  const at::NoGradGuard no_gradients;
  dense.training = false;
  EXPECT_TRUE(close(network.logits({.form = form}, images.to(device.where)),
                    dense.logits(images, encoding.channels()), 1e-4));
}

class HcnnTwin : public OnEachDevice {};

TEST_P(HcnnTwin, HasTheLogitsAndEveryGradientOfTheDenseModel) {
  for (const nn::Form form : {nn::Form::tuned, nn::Form::plain}) {
    expect_dense_twin({.k = 4, .length = 500}, form, device());
    expect_dense_twin({.k = 1, .length = 60}, form, device());
    expect_dense_twin({.k = 2, .length = 70}, form, device());
    expect_dense_twin({.k = 2, .curve = Curve::line, .length = 300}, form, device());
  }
}

TEST_P(HcnnTwin, InBfloat16IsNearItselfInFloat) {
  const auto logits = [](nn::Precision precision) {
    nn::Network network({.encoding = {.length = 60}, .classes = {"a", "b"}},
                        {device().where, precision});
    network.parameters().initialise(seeded(1));
    at::manual_seed(0);
    const auto solo = solo_communicator();
    const Tensor ones = at::full({8}, 1, at::kLong).to(device().where);
    const Tensor images = at::randint(257, {8, 8, 8}, at::kShort).to(device().where);
    return network.logits({.group = solo.get(), .live = ones.sum(), .dropout_keys = ones}, images);
  };
  EXPECT_TRUE(close(logits(nn::Precision::bf16), logits(nn::Precision::fp32), 0.05));
  EXPECT_FALSE(close(logits(nn::Precision::bf16), logits(nn::Precision::fp32), 1e-5));
}

HCNN_ON_EACH_DEVICE(HcnnTwin);

TEST(Hcnn, HasThePapersSize) {
  EXPECT_EQ(nn::Network({.encoding = {.length = 500}, .classes = {"0", "1"}}).parameters().count(),
            963'796);
}

TEST(ModelFile, GivesBackTheSpecAndEveryValue) {
  nn::Network network({.architecture = {.conv1_kernel = 3},
                       .encoding = {.k = 2, .length = 5},
                       .classes = {"<a>", "\"b\""}});
  network.parameters().initialise(seeded(1));
  const Folder folder;
  nn::save_model(folder.path() / "model", network, {"hash", 3});
  const nn::LoadedModel loaded = nn::load_model(folder.path() / "model");
  EXPECT_EQ(loaded.network->spec(), network.spec());
  EXPECT_EQ(loaded.origin.fold, 3);
  EXPECT_TRUE(loaded.network->parameters().flat().equal(network.parameters().flat()));
}

}  // namespace
}  // namespace hcnn::test

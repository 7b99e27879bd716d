// Holds each tuned operation, in float, to its plain form in double: the output and every gradient,
// on every instruction set of the machine, with one thread and with three.
#include <ATen/Context.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/full.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <hwy/targets.h>
#include <torch/csrc/autograd/autograd.h>

#include <format>

#include "hcnn/base/parallel.hpp"
#include "hcnn/nn/ops.hpp"
#include "support/dna.hpp"
#include "support/tensors.hpp"

namespace hcnn::test {
namespace {

using at::Tensor;
using Tensors = std::vector<Tensor>;
// From a pass and the inputs, to the output and any other results to compare.
using Operation = std::function<Tensors(nn::Pass, const Tensors&)>;

Tensors results_of(const Operation& operation, nn::Form form, const Tensors& values,
                   std::int64_t live) {
  Tensors inputs;
  for (const Tensor& value : values) {
    inputs.push_back(
        value.to(form == nn::Form::plain ? at::kDouble : at::kFloat).detach().requires_grad_());
  }
  Tensors results = operation({.form = form}, inputs);
  if (!results.front().requires_grad()) return results;
  at::manual_seed(1);
  const Tensor weights = at::randn(results.front().sizes());
  weights.slice(0, live).zero_();
  for (const Tensor& gradient : torch::autograd::grad({results.front().mul(weights).sum()}, inputs))
    results.push_back(gradient);
  return results;
}

void expect_forms_agree(const Operation& operation, const Tensors& inputs,
                        std::int64_t live = INT_MAX) {
  const Tensors expected = results_of(operation, nn::Form::plain, inputs, live);
  const int usual_threads = thread_count();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int threads : {1, 3}) {
      set_thread_count(threads);
      const Tensors actual = results_of(operation, nn::Form::tuned, inputs, live);
      EXPECT_EQ(actual.size(), expected.size());
      for (std::size_t i = 0; i < actual.size(); ++i) {
        EXPECT_TRUE(close(actual[i], expected.at(i), 2e-5))
            << "result " << i << ", " << kernels::instruction_set() << ", " << threads
            << " threads";
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  set_thread_count(usual_threads);
}

class Forms : public testing::Test {
 protected:
  Forms() { at::manual_seed(0); }

  int from_one_to(int most) { return 1 + static_cast<int>(random_.below(most)); }
  int one_of(std::initializer_list<int> values) {
    return values.begin()[random_.below(values.size())];
  }
  Tensor images(int channels) {
    return at::randn({from_one_to(5), from_one_to(11), from_one_to(19), channels});
  }

 private:
  Random random_ = seeded(7);
};

TEST_F(Forms, SparseConv) {
  for (int trial = 0; trial < 20; ++trial) {
    const Tensor weight = at::randn(
        {from_one_to(8), from_one_to(8), one_of({4, 16, 256}), one_of({1, 5, 16, 37, 64})});
    const Tensor image = at::randint(weight.size(2) + 1, images(1).squeeze(3).sizes(), at::kShort);
    SCOPED_TRACE(testing::Message() << image.sizes() << weight.sizes());
    expect_forms_agree(
        [&](const nn::Pass& pass, const Tensors& in) {
          return Tensors{nn::sparse_conv(pass, image, in[0])};
        },
        {weight});
  }
}

void expect_convs_agree(const Tensor& x, const Tensor& weight) {
  SCOPED_TRACE(testing::Message() << x.sizes() << weight.sizes());
  expect_forms_agree(
      [](const nn::Pass& pass, const Tensors& in) { return Tensors{nn::conv(pass, in[0], in[1])}; },
      {x, weight});
}

TEST_F(Forms, DirectConv) {
  for (int trial = 0; trial < 24; ++trial) {
    int in = one_of({16, 32, 48, 64});
    int out = one_of({1, 4, 4, 6, 24, 32, 80});
    if (trial % 2 == 0) std::swap(in, out);
    expect_convs_agree(images(in), at::randn({out, from_one_to(8), from_one_to(8), in}));
  }
}

TEST_F(Forms, WinogradConv) {
  for (int trial = 0; trial < 10; ++trial) {
    const int in = one_of({16, 48, 64});
    expect_convs_agree(images(in), at::randn({one_of({16, 32, 64}), 5, 5, in}));
  }
  expect_convs_agree(at::randn({7, 16, 32, 64}), at::randn({64, 5, 5, 64}));
}

TEST_F(Forms, BatchNorm) {
  const auto solo = solo_communicator();
  for (int trial = 0; trial < 32; ++trial) {
    const int channels = one_of({1, 4, 7, 32, 64});
    const Tensor x = at::randn({from_one_to(9), 3, from_one_to(40), channels}).add(1.5);
    const int live = from_one_to(static_cast<int>(x.size(0)));
    const bool training = trial % 8 < 6;
    const auto activation = trial % 2 == 0 ? nn::Activation::elu : nn::Activation::none;
    Tensors inputs{x, at::randn({channels}), at::randn({channels})};
    if (trial % 3 == 0) inputs.push_back(at::randn(x.sizes()));
    SCOPED_TRACE(testing::Message() << "trial " << trial << x.sizes());
    expect_forms_agree(
        [&](nn::Pass pass, const Tensors& in) {
          const at::AutoGradMode gradients(training);
          if (training) {
            pass.group = solo.get();
            pass.live = at::full({1}, live, at::kLong);
          }
          const nn::NormTensors norm{in[1], in[2], in[1].new_full({channels}, 0.3),
                                     in[1].new_full({channels}, 2)};
          const Tensor y =
              nn::batch_norm(pass, in[0], norm, activation, in.size() > 3 ? in[3] : Tensor());
          return Tensors{y, norm.running_mean, norm.running_variance};
        },
        inputs, live);
  }
}

TEST_F(Forms, Pool) {
  for (int trial = 0; trial < 20; ++trial) {
    const nn::Extent size{from_one_to(4), from_one_to(4)};
    expect_forms_agree([&](const nn::Pass& pass,
                           const Tensors& in) { return Tensors{nn::pool(pass, in[0], size)}; },
                       {images(one_of({3, 32, 37}))});
  }
}

TEST_F(Forms, Dropout) {
  const auto solo = solo_communicator();
  const Tensor keys = at::randint(std::int64_t{1} << 32, {301}, at::kLong);
  const auto drop = [&](nn::Pass pass, const Tensor& x, int layer) {
    pass.group = solo.get();
    pass.dropout_keys = keys;
    return nn::dropout(pass, x, 0.3, layer);
  };
  expect_forms_agree(
      [&](const nn::Pass& pass, const Tensors& in) { return Tensors{drop(pass, in[0], 1)}; },
      {at::randn({301, 99})});

  const Tensor ones = at::full({301, 99}, 1.0);
  const Tensor first = drop({}, ones, 1);
  EXPECT_NEAR(first.eq(0).to(at::kFloat).mean().item<double>(), 0.3, 0.01);
  // A mean product of 1 is independence: between layers, and between neighbouring units.
  EXPECT_NEAR(first.mul(drop({}, ones, 2)).mean().item<double>(), 1, 0.02);
  EXPECT_NEAR(first.mul(first.roll(1, 1)).mean().item<double>(), 1, 0.02);
}

}  // namespace
}  // namespace hcnn::test

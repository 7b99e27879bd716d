// Holds each tuned operation, in float, to its plain form in double: the output and every gradient.
// On the CPU that is for every instruction set of the machine, with one thread and with three.
#include "hcnn/nn/forms.hpp"

#include <ATen/Context.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/full.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "hcnn/base/parallel.hpp"
#include "support/dna.hpp"
#include "support/gpu.hpp"

namespace hcnn::test {
namespace {

using at::Tensor;
using nn::Tensors;
using Operation = decltype(nn::Trial::operation);

class Forms : public OnEachDevice {
 protected:
  static void expect_forms_agree(const Operation& operation, const Tensors& inputs,
                                 std::int64_t live = INT_MAX) {
    const auto check = [&] {
      nn::require_agreement({"operation", operation, inputs, live}, device().where, 2e-5);
    };
    if (device().where.is_cuda()) {
      EXPECT_NO_THROW(check());
      return;
    }
    const int usual_threads = thread_count();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (const int threads : {1, 3}) {
        set_thread_count(threads);
        EXPECT_NO_THROW(check()) << kernels::instruction_set() << ", " << threads << " threads";
      }
    }
    hwy::SetSupportedTargetsForTest(0);
    set_thread_count(usual_threads);
  }

  static void expect_convs_agree(const Tensor& x, const Tensor& weight) {
    SCOPED_TRACE(testing::Message() << x.sizes() << weight.sizes());
    expect_forms_agree([](const nn::Pass& pass,
                          const Tensors& in) { return Tensors{nn::conv(pass, in[0], in[1])}; },
                       {x, weight});
  }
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

TEST_P(Forms, SparseConv) {
  for (int trial = 0; trial < 20; ++trial) {
    const Tensor weight = at::randn(
        {from_one_to(8), from_one_to(8), one_of({4, 16, 256}), one_of({1, 5, 16, 37, 64})});
    const Tensor image = at::randint(weight.size(2) + 1, images(1).squeeze(3).sizes(), at::kShort);
    SCOPED_TRACE(testing::Message() << image.sizes() << weight.sizes());
    expect_forms_agree(
        [](const nn::Pass& pass, const Tensors& in) {
          return Tensors{nn::sparse_conv(pass, in[0], in[1])};
        },
        {image, weight});
  }
}

TEST_P(Forms, DirectConv) {
  for (int trial = 0; trial < 24; ++trial) {
    int in = one_of({16, 32, 48, 64});
    int out = one_of({1, 4, 4, 6, 24, 32, 80});
    if (trial % 2 == 0) std::swap(in, out);
    expect_convs_agree(images(in), at::randn({out, from_one_to(8), from_one_to(8), in}));
  }
}

TEST_P(Forms, ConvsOfABatchThatIsCutIntoManyPieces) {
  for (const auto& [side, out] : {std::pair{4, 4}, {2, 32}, {5, 16}})
    expect_convs_agree(at::randn({131, 9, 11, 16}), at::randn({out, side, side, 16}));
}

TEST_P(Forms, WinogradConv) {
  for (int trial = 0; trial < 10; ++trial) {
    const int in = one_of({16, 48, 64});
    expect_convs_agree(images(in), at::randn({one_of({16, 32, 64}), 5, 5, in}));
  }
  expect_convs_agree(at::randn({7, 16, 32, 64}), at::randn({64, 5, 5, 64}));
}

TEST_P(Forms, FoldedWinogradConv) {
  for (const int taps : {9, 16, 24, 25, 25}) {
    const int in = one_of({16, 64});
    expect_convs_agree(at::randn({from_one_to(5), from_one_to(2), from_one_to(150), in}),
                       at::randn({one_of({16, 64}), 1, taps, in}));
  }
}

TEST_P(Forms, DilatedConv) {
  for (int trial = 0; trial < 12; ++trial) {
    const int in = one_of({16, 48, 20});
    const int dilation = one_of({2, 3, 16});
    expect_forms_agree(
        [&](const nn::Pass& pass, const Tensors& x) {
          return Tensors{nn::conv(pass, x[0], x[1], dilation)};
        },
        {at::randn({from_one_to(5), from_one_to(2), from_one_to(70), in}),
         at::randn({one_of({32, 48}), 1, one_of({2, 3, 9}), in})});
  }
}

TEST_P(Forms, ThreeTapsAtEveryWidthAndDilation) {
  for (const int dilation : {1, 2, 5, 16}) {
    for (int width = 1; width < 10 * dilation; width += 1 + dilation / 3) {
      expect_forms_agree(
          [&](const nn::Pass& pass, const Tensors& x) {
            return Tensors{nn::conv(pass, x[0], x[1], dilation)};
          },
          {at::randn({from_one_to(7), from_one_to(2), width, 16}), at::randn({32, 1, 3, 16})});
    }
  }
}

TEST_P(Forms, BiasedActivation) {
  for (int trial = 0; trial < 8; ++trial) {
    const int channels = one_of({1, 30, 64});
    expect_forms_agree(
        [&](const nn::Pass& pass, const Tensors& in) {
          return Tensors{
              nn::activate_biased(pass, in[0], in[1], static_cast<nn::Activation>(trial % 4))};
        },
        {images(channels), at::randn({channels})});
  }
}

TEST_P(Forms, MaxSparseConv) {
  for (int trial = 0; trial < 16; ++trial) {
    const Tensor weight = at::randn({1, from_one_to(8), one_of({4, 256}), one_of({5, 16, 60})});
    const Tensor image =
        at::randint(weight.size(2) + 1, {from_one_to(5), 1, from_one_to(40)}, at::kShort);
    const int stride = from_one_to(3);
    const int cells = from_one_to(4);
    expect_forms_agree(
        [&](const nn::Pass& pass, const Tensors& in) {
          return Tensors{nn::max_sparse_conv(pass, in[0], in[1], stride, cells)};
        },
        {image, weight});
  }
}

TEST_P(Forms, SparseConvWithItsNormFoldedIn) {
  for (const int out : {5, 37, 64}) {
    expect_forms_agree(
        [](const nn::Pass& pass, const Tensors& in) {
          const at::NoGradGuard no_gradients;
          return Tensors{nn::normed_sparse_conv(pass, in[0], in[1], {in[2], in[3], in[4], in[5]})};
        },
        {at::randint(17, {3, 5, 11}, at::kShort), at::randn({3, 4, 16, out}), at::randn({out}),
         at::randn({out}), at::randn({out}), at::randn({out}).abs()});
  }
}

TEST_P(Forms, ResidualConvsWithTheirNormsFoldedIn) {
  for (int trial = 0; trial < 24; ++trial) {
    const int channels = one_of({16, 24, 32, 48});
    Tensors inputs{
        at::randn({from_one_to(9), 1, from_one_to(trial % 4 == 0 ? 400 : 70), channels})};
    std::vector<int> dilations(1 + trial % 5);
    for (int& dilation : dilations) {
      dilation = one_of({1, 2, 5, 16});
      inputs.insert(inputs.end(),
                    {at::randn({channels, 1, 3, channels}).div(8), at::randn({channels}),
                     at::randn({channels}), at::randn({channels}), at::randn({channels}).abs()});
    }
    expect_forms_agree(
        [&](const nn::Pass& pass, const Tensors& in) {
          const at::NoGradGuard no_gradients;
          std::vector<nn::ResidualConv> blocks;
          for (std::size_t i = 1; i < in.size(); i += 5)
            blocks.push_back(
                {in[i], dilations[i / 5], {in[i + 1], in[i + 2], in[i + 3], in[i + 4]}});
          return Tensors{nn::residual_convs(pass, in[0], blocks)};
        },
        inputs);
  }
}

TEST_P(Forms, EluFarFromZero) {
  // Each channel is rescaled after it, so that large values do not hide an error in small ones.
  const Tensor scale = at::arange(37).mul(0.5).exp();
  expect_forms_agree(
      [](const nn::Pass& pass, const Tensors& in) {
        const at::NoGradGuard no_gradients;
        const Tensor y = nn::activate_biased(pass, in[0], in[1], nn::Activation::elu);
        return Tensors{y.clamp_max(0), y.clamp_min(0).div(in[2])};
      },
      {at::randn({3, 2, 9, 37}).mul(scale), at::randn({37}), scale});
}

TEST_P(Forms, BatchNorm) {
  const auto solo = solo_communicator();
  for (int trial = 0; trial < 32; ++trial) {
    const bool many_pieces = trial == 5 || trial == 10;
    const int channels = many_pieces ? 20 : one_of({1, 4, 7, 32, 64});
    const int batch = many_pieces ? 700 : from_one_to(9);
    const Tensor x = at::randn({batch, 3, many_pieces ? 21 : from_one_to(40), channels}).add(1.5);
    const int live = from_one_to(static_cast<int>(x.size(0)));
    const bool training = trial % 8 < 6;
    const auto activation = static_cast<nn::Activation>(trial % 5 % 4);
    Tensors inputs{x, at::randn({channels}), at::randn({channels})};
    if (trial % 3 == 0) inputs.push_back(at::randn(x.sizes()));
    const nn::Extent cells{from_one_to(3), from_one_to(4)};
    SCOPED_TRACE(testing::Message() << "trial " << trial << x.sizes());
    expect_forms_agree(
        [&](nn::Pass pass, const Tensors& in) {
          const at::AutoGradMode gradients(training);
          if (training) {
            pass.group = solo.get();
            pass.live = at::full({1}, live, in[0].options().dtype(at::kLong));
          }
          const nn::NormTensors norm{in[1], in[2], in[1].new_full({channels}, 0.3),
                                     in[1].new_full({channels}, 2)};
          const Tensor y = trial % 3 == 1 ? nn::pooled_batch_norm(pass, in[0], norm, activation,
                                                                  cells, nn::Pooling::average)
                                          : nn::batch_norm(pass, in[0], norm, activation,
                                                           in.size() > 3 ? in[3] : Tensor());
          return Tensors{y, norm.running_mean, norm.running_variance};
        },
        inputs, live);
  }
}

TEST_P(Forms, Lstm) {
  for (int trial = 0; trial < 10; ++trial) {
    const std::int64_t hidden = one_of({4, 20, 100, 128});
    const std::int64_t in = one_of({1, 32, 45});
    const auto run = [&](const nn::Pass& pass, const Tensors& x) {
      const at::AutoGradMode gradients(trial % 3 != 0);
      return Tensors{nn::lstm(pass, x[0], {x[1], x[2], x[3]}, trial % 2 == 1)};
    };
    expect_forms_agree(run, {at::randn({from_one_to(50), 1 + from_one_to(9), in}),
                             at::randn({4 * hidden, in}).mul(0.3),
                             at::randn({4 * hidden, hidden}).mul(0.1), at::randn({4 * hidden})});
  }
}

TEST_P(Forms, Pool) {
  for (int trial = 0; trial < 20; ++trial) {
    const nn::Extent size{from_one_to(4), from_one_to(4)};
    expect_forms_agree([&](const nn::Pass& pass,
                           const Tensors& in) { return Tensors{nn::pool(pass, in[0], size)}; },
                       {images(one_of({3, 32, 37}))});
  }
}

TEST_P(Forms, Dropout) {
  const auto solo = solo_communicator();
  const Tensor keys = at::randint(std::int64_t{1} << 32, {301}, at::kLong);
  const auto drop = [&](nn::Pass pass, const Tensor& x, int layer) {
    pass.group = solo.get();
    pass.dropout_keys = keys.to(x.device());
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

TEST_P(Forms, TheStartUpCheckPassesAndWouldCatchAFault) {
  EXPECT_NO_THROW(nn::check_kernels(device().where));
  for (const double fault : {1.001, std::nan("")}) {
    const auto faulty = [&](const nn::Pass& pass, const Tensors& in) {
      return Tensors{in[0].mul(pass.form == nn::Form::tuned ? fault : 1)};
    };
    EXPECT_THAT(
        [&] { nn::require_agreement({"product", faulty, {images(4)}}, device().where, 1e-4); },
        testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("the tuned product")));
  }
}

HCNN_ON_EACH_DEVICE(Forms);

}  // namespace
}  // namespace hcnn::test

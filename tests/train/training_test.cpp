#include <ATen/TensorOperators.h>
#include <gmock/gmock.h>

#include <map>

#include "hcnn/nn/predict.hpp"
#include "hcnn/train/loop.hpp"
#include "hcnn/train/stepper.hpp"
#include "hcnn/train/stopping.hpp"
#include "hcnn/train/validation.hpp"
#include "support/dna.hpp"
#include "support/tensors.hpp"

namespace hcnn::test {
namespace {

// A letter an epoch: b for best, s for stop, - for neither.
std::string verdicts(std::initializer_list<std::pair<double, double>> epochs) {
  EarlyStopping stopping(2, 2);
  std::string letters;
  for (const auto& [loss, accuracy] : epochs) {
    const Verdict verdict = stopping.judge(loss, accuracy);
    letters += verdict.stop ? 's' : verdict.best ? 'b' : '-';
  }
  return letters;
}

TEST(Stopping, NeedsBothARisenLossAndAStalledAccuracy) {
  EXPECT_EQ(verdicts({{1, 0.8}, {1.1, 0.7}, {1.1, 0.7}}), "b-s");
  EXPECT_EQ(verdicts({{1, 0.8}, {1.01, 0.7}, {1.019, 0.7}, {1.021, 0.7}}), "b--s");
  EXPECT_EQ(verdicts({{1, 0.6}, {2, 0.5}, {3, 0.7}, {4, 0.7}, {5, 0.7}}), "b-b-s");
  EXPECT_EQ(verdicts({{1, 0.8}, {0.9, 0.8}, {0.95, 0.8}}), "bbs");
}

std::vector<Sample> numbered_samples(int count) {
  std::vector<Sample> samples(count);
  for (int i = 0; i < count; ++i) samples[i] = {i, i % 2};
  return samples;
}

TEST(Plan, HasEachSampleOnceWithTheSameStepAndKeyOnAnyRanks) {
  const auto steps_and_keys = [](int ranks, int epoch) {
    std::map<std::int64_t, std::pair<int, std::int64_t>> seen;
    for (int rank = 0; rank < ranks; ++rank) {
      const Plan plan = plan_epoch(numbered_samples(101), 10, {}, epoch, {rank, ranks});
      for (int step = 0; step < plan.steps; ++step) {
        const std::int64_t* line = &plan.table[step * plan.line_size()];
        EXPECT_THAT(line[3 * plan.rows + 1], testing::AnyOf(9, 10));
        for (int row = 0; row < line[3 * plan.rows]; ++row) {
          EXPECT_TRUE(seen.emplace(line[row], std::pair(step, line[2 * plan.rows + row])).second);
        }
      }
    }
    return seen;
  };
  EXPECT_EQ(steps_and_keys(1, 1).size(), 101U);
  EXPECT_EQ(steps_and_keys(3, 1), steps_and_keys(1, 1));
  EXPECT_EQ(steps_and_keys(16, 1), steps_and_keys(1, 1));
  EXPECT_NE(steps_and_keys(1, 2), steps_and_keys(1, 1));
}

class Training : public testing::Test {
 protected:
  Dataset dataset = dataset_of(random_records(seeded(1), 60, 40), {.k = 2, .length = 30});
  Windows windows{dataset.sequences, dataset.encoding};
  std::vector<Pixel> pixels = encode_all(dataset.sequences, dataset.encoding);
  TrainingData data{dataset, windows,
                    nn::resident_images(nn::image_view(pixels, dataset.encoding))};
  nn::Network network{{.encoding = dataset.encoding, .classes = dataset.classes}};
  Fold fold = Folds(dataset, {.folds = 3}).fold(0);
  std::unique_ptr<Communicator> solo = solo_communicator();
  Progress silent{false};
};

class Optimisers : public Training, public testing::WithParamInterface<Optimiser> {};
INSTANTIATE_TEST_SUITE_P(Both, Optimisers, testing::Values(Optimiser::adam, Optimiser::adamw));

TEST_P(Optimisers, FollowTheirFormulaWithDecayOnConvolutionsAlone) {
  const bool apart = GetParam() == Optimiser::adamw;
  network.parameters().initialise(seeded(1));
  const std::int64_t count = network.parameters().count();
  const at::Tensor weights = network.parameters().flat().slice(0, 0, count);
  const at::Tensor decay = weights.new_zeros({count});
  for (const nn::Parameter& parameter : network.parameters().all()) {
    if (parameter.shape.size() == 4)
      decay.narrow(0, parameter.value.storage_offset(), parameter.value.numel()).fill_(0.5);
  }
  Stepper stepper(network, data.images, {.weight_decay = 0.5, .optimiser = GetParam()}, *solo);
  stepper.load(plan_epoch(numbered_samples(60), 20, {}, 1, {}));
  at::Tensor mean = decay * 0;
  at::Tensor square = decay * 0;
  for (int step = 1; step <= 3; ++step) {
    const at::Tensor before = weights.clone();
    stepper.step();
    const at::Tensor gradient = stepper.gradient() + decay * before * (apart ? 0 : 1);
    // Of 30 steps, the first 4.5 raise the rate.
    const double rate = apart ? 0.003 * (step - 0.5) / 4.5 : 0.003;
    mean = 0.9 * mean + 0.1 * gradient;
    square = 0.999 * square + 0.001 * gradient.square();
    const at::Tensor change = -rate * mean / (1 - std::pow(0.9, step)) /
                              ((square / (1 - std::pow(0.999, step))).sqrt() + 1e-8);
    EXPECT_TRUE(close(weights - before, change - (apart ? rate : 0) * decay * before, 2e-4))
        << step;
  }
}

TEST_F(Training, KeepsTheWeightsOfTheBestEpoch) {
  const auto [trained, history] = train(
      network.spec(), {}, data, {"job", fold, {.epochs = 30, .batch_size = 16}}, *solo, silent);
  // The labels are noise, so the network overfits and is stopped.
  ASSERT_LT(history.epochs.size(), 30U);
  ASSERT_LT(history.best_epoch, std::ssize(history.epochs));
  const Epoch& best = history.epochs[history.best_epoch - 1];
  EXPECT_EQ(best.validation_accuracy,
            std::ranges::max(history.epochs, {}, &Epoch::validation_accuracy).validation_accuracy);
  EXPECT_EQ(mean_cross_entropy(predict_records(*trained, data, fold.validation, *solo),
                               data.labels_of(fold.validation)),
            best.validation_loss);
}

TEST(Schedule, RisesToItsPeakAndFallsToNothing) {
  const TrainSettings settings{.learning_rate = 2, .optimiser = Optimiser::adamw};
  EXPECT_NEAR(settings.rate_at(0, 10'000), 0, 1e-3);
  EXPECT_NEAR(settings.rate_at(1500, 10'000), 2, 1e-3);
  EXPECT_NEAR(settings.rate_at(5750, 10'000), 1, 1e-3);
  EXPECT_NEAR(settings.rate_at(9999, 10'000), 0, 1e-3);
}

TEST_F(Training, CalibratesAtTheTemperatureThatAPlainSearchFinds) {
  const auto [trained, history] =
      train(network.spec(), {}, data,
            {"job", fold, {.batch_size = 8, .optimiser = Optimiser::adamw, .calibrated = true}},
            *solo, silent);
  const auto loss_at = [&](double temperature) {
    trained->set_temperature(temperature);
    return validate(*trained, data, fold.validation, {}, *solo).loss;
  };
  const double chosen = trained->spec().temperature;
  EXPECT_NEAR(loss_at(chosen),
              std::ranges::min(history.epochs, {}, &Epoch::validation_loss).validation_loss, 1e-6);
  const auto with_prior = [&](double x) {
    return loss_at(std::exp(x)) + 2 * x * x / static_cast<double>(fold.validation.size());
  };
  for (int tenths = -20; tenths <= 20; ++tenths)
    EXPECT_LE(with_prior(std::log(chosen)), with_prior(tenths / 10.0) + 1e-5) << tenths;
}

TEST_F(Training, StopsWhenTheLossIsNotFinite) {
  EXPECT_THROW(
      train(network.spec(), {}, data, {"job", fold, {.learning_rate = 1e30}}, *solo, silent),
      Diverged);
}

}  // namespace
}  // namespace hcnn::test

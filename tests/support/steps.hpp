// A few steps of training with dropout on, to compare between layouts and devices.
#pragma once

#include <ATen/ops/arange.h>
#include <ATen/ops/stack.h>

#include "hcnn/nn/predict.hpp"
#include "hcnn/train/loop.hpp"
#include "hcnn/train/stepper.hpp"
#include "support/dna.hpp"
#include "support/tensors.hpp"

namespace hcnn::test {

inline constexpr std::array kNetworks{nn::Model::hcnn, nn::Model::seq_hcnn, nn::Model::seq_cnn,
                                      nn::Model::lstm, nn::Model::dilated};

struct Steps {
  std::vector<at::Tensor> gradients;
  std::vector<double> losses;
  at::Tensor change;
  std::vector<float> probabilities;
  // Adam turns the rounding of a gradient near zero into a whole step, so later gradients drift.
  double drift = 1e-3;
};

inline Steps train_steps(const nn::Device& device, Communicator& group,
                         nn::Model model = nn::Model::hcnn) {
  const Dataset dataset = dataset_of(random_records(seeded(1), 60, 130),
                                     nn::encoding_for(model, {.k = 2, .length = 130}), 3);
  const Windows windows(dataset.sequences, dataset.encoding);
  const auto bases = [&](std::int64_t i) {
    return windows.bases(dataset.sequences, dataset.encoding, i);
  };
  const TrainingData data{
      dataset, windows, nn::encoded_images(windows.size(), bases, dataset.encoding, device.where)};
  // The dilated network is trained as the tuned recipe would.
  const bool tuned = model == nn::Model::dilated;
  const TrainSettings settings{.epochs = 2,
                               .learning_rate = 1e-4,
                               .optimiser = tuned ? Optimiser::adamw : Optimiser::adam,
                               .shift = tuned ? 8 : 0};
  nn::Network network({.model = model,
                       .encoding = dataset.encoding,
                       .classes = dataset.classes,
                       .both_strands = tuned},
                      device);
  network.parameters().initialise(seeded(2));
  network.adapt(data.images, at::arange(50).to(device.where));
  const at::Tensor start = network.parameters().flat().clone();

  Steps steps;
  // One unit of these 140,000 that drifts across a ReLU's corner moves a gradient by 1 in 400.
  if (model == nn::Model::dilated) steps.drift = 1e-2;
  // Two epochs in batches of 17 and 18 make uneven shards, and replay a graph on a new plan. The
  // last batches, of 5 and 2, leave ranks with no record.
  for (const auto& [count, batch_size, epochs] : {std::tuple(53, 19, 2), {5, 5, 1}, {2, 2, 1}}) {
    std::vector<Sample> samples(count);
    for (int i = 0; i < count; ++i) samples[i] = {i, dataset.labels[i]};
    Stepper stepper(network, data.images, settings, group);
    for (int epoch = 1; epoch <= epochs; ++epoch) {
      const Plan plan =
          plan_epoch(samples, batch_size, {.seed = 5}, epoch, {group.rank(), group.size()});
      stepper.load(plan);
      for (int step = 0; step < plan.steps; ++step) {
        stepper.step();
        steps.losses.push_back(stepper.mean_loss());
        steps.gradients.push_back(stepper.gradient().clone());
      }
    }
  }
  steps.change = network.parameters().flat().sub(start).cpu();
  steps.probabilities =
      predict_records(network, data, std::array{55, 56, 57, 58, 59}, group).values;
  return steps;
}

// The weights whose gradient is in some step nothing but rounding, as Winograd's is for a tap that
// reads only padding. Adam scales that up to a good part of a step, in either direction.
inline at::Tensor moved_by_rounding(const Steps& one, const Steps& other) {
  constexpr double kAdamsEpsilon = 1e-8;
  const at::Tensor first = at::stack(one.gradients).slice(1, 0, -1).cpu();  // less the loss
  const at::Tensor second = at::stack(other.gradients).slice(1, 0, -1).cpu();
  const at::Tensor tiny = first.abs().maximum(second.abs()).lt(kAdamsEpsilon);
  const at::Tensor apart = first.sub(second).abs().gt(kAdamsEpsilon / 1000);
  return tiny.logical_and(apart).any(0).nonzero().squeeze(1);
}

// `slack` widens the tolerances where the two use different libraries.
inline void expect_same_steps(const Steps& expected, const Steps& actual, double slack = 1) {
  for (std::size_t step = 0; step < expected.losses.size(); ++step) {
    EXPECT_NEAR(actual.losses[step], expected.losses[step], 1e-5 * slack) << step;
    const double error = step == 0 ? 2e-5 : expected.drift;
    EXPECT_TRUE(close(actual.gradients[step], expected.gradients[step], error * slack)) << step;
  }
  const at::Tensor unsure = moved_by_rounding(expected, actual);
  EXPECT_LT(unsure.numel(), expected.change.numel() / 100);
  EXPECT_TRUE(close(actual.change.index_fill(0, unsure, 0),
                    expected.change.index_fill(0, unsure, 0), 1e-4 * slack));
  ASSERT_EQ(actual.probabilities.size(), 15U);
  for (std::size_t i = 0; i < 15; ++i)
    EXPECT_NEAR(actual.probabilities[i], expected.probabilities[i], 1e-4 * slack);
}

}  // namespace hcnn::test

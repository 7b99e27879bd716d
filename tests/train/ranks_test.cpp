// Every rank trains alone and then with the others, dropout on, and the two must agree.
#include "comm/world.hpp"
#include "hcnn/nn/predict.hpp"
#include "hcnn/train/loop.hpp"
#include "hcnn/train/stepper.hpp"
#include "support/dna.hpp"
#include "support/tensors.hpp"

namespace hcnn::test {
namespace {

struct Outcome {
  std::vector<at::Tensor> gradients;
  std::vector<double> losses;
  at::Tensor change;
  std::vector<float> probabilities;
};

Outcome train_on(Communicator& group) {
  const Dataset dataset =
      dataset_of(random_records(seeded(1), 60, 130), {.k = 2, .length = 130}, 3);
  const Windows windows(dataset.sequences, dataset.encoding);
  const std::vector<Pixel> pixels = encode_all(dataset.sequences, dataset.encoding);
  const TrainingData data{dataset, windows, nn::image_view(pixels, dataset.encoding)};
  nn::Network network({.encoding = dataset.encoding, .classes = dataset.classes});
  network.parameters().initialise(seeded(2));
  const at::Tensor start = network.parameters().flat().clone();

  Outcome outcome;
  // Batches of 17 and 18 make uneven shards. The last two, of 5 and 2, leave ranks with no record.
  for (const auto& [count, batch_size] : {std::pair(53, 19), {5, 5}, {2, 2}}) {
    std::vector<Sample> samples(count);
    for (int i = 0; i < count; ++i) samples[i] = {i, dataset.labels[i]};
    Stepper stepper(network, data.images, {.learning_rate = 3e-4}, group);
    const Plan plan = plan_epoch(samples, batch_size, {.seed = 5}, 1, {group.rank(), group.size()});
    stepper.load(plan);
    for (int step = 0; step < plan.steps; ++step) {
      stepper.step();
      outcome.gradients.push_back(stepper.gradient().clone());
      outcome.losses.push_back(stepper.mean_loss());
    }
  }
  outcome.change = network.parameters().flat().sub(start);
  outcome.probabilities =
      predict_records(network, data, std::array{55, 56, 57, 58, 59}, group).values;
  return outcome;
}

TEST(Ranks, MatchOneRankToRounding) {
  const Outcome alone = train_on(*solo_communicator());
  const Outcome shared = train_on(world());
  for (std::size_t step = 0; step < alone.losses.size(); ++step) {
    EXPECT_NEAR(shared.losses[step], alone.losses[step], 1e-5) << step;
    // Adam turns the rounding of a gradient near zero into a whole step, so later ones drift.
    EXPECT_TRUE(close(shared.gradients[step], alone.gradients[step], step == 0 ? 2e-5 : 1e-3))
        << step;
  }
  EXPECT_TRUE(close(shared.change, alone.change, 1e-4));
  ASSERT_EQ(shared.probabilities.size(), 15U);
  for (std::size_t i = 0; i < 15; ++i)
    EXPECT_NEAR(shared.probabilities[i], alone.probabilities[i], 1e-4);
}

TEST(Ranks, GiveTheSameBitsAgainAndOnEveryRank) {
  const at::Tensor change = train_on(world()).change;
  EXPECT_TRUE(train_on(world()).change.equal(change));
  const std::string bits(static_cast<const char*>(change.const_data_ptr()), change.nbytes());
  EXPECT_TRUE(world().broadcast(bits) == bits);
}

}  // namespace
}  // namespace hcnn::test

// A run that is stopped and resumed, on the same ranks or on others, against an unbroken one.
#include <gmock/gmock.h>

#include "comm/world.hpp"
#include "hcnn/base/stop.hpp"
#include "support/files.hpp"
#include "support/steps.hpp"

namespace hcnn::test {
namespace {

class Resume : public testing::Test {
 protected:
  // Nothing if the group's last rank asked to stop, which it does after `steps` steps.
  std::optional<Fitted> run(Communicator& group, const std::filesystem::path& checkpoints,
                            int steps) {
    const TrainingJob job{
        .fold = fold,
        .settings = {.epochs = 2, .batch_size = 12, .learning_rate = 1e-4},
        .checkpoints = Checkpoints{checkpoints, "this run", HUGE_VAL},
        .asked_to_stop = [&] { return group.rank() == group.size() - 1 && --steps == 0; }};
    try {
      return train({.model = model, .encoding = dataset.encoding, .classes = dataset.classes}, {},
                   data, job, group, silent);
    } catch (const Stopped&) {
      return std::nullopt;
    }
  }

  Fitted finish(Communicator& group, const std::filesystem::path& checkpoints) {
    std::optional<Fitted> fitted = run(group, checkpoints, -1);
    return fitted ? std::move(*fitted) : throw std::logic_error("it stopped unasked");
  }

  nn::Model model = nn::Model::hcnn;
  Dataset dataset = dataset_of(random_records(seeded(1), 60, 40), {.k = 2, .length = 40});
  Windows windows{dataset.sequences, dataset.encoding};
  std::vector<Pixel> pixels = encode_all(dataset.sequences, dataset.encoding);
  TrainingData data{dataset, windows,
                    nn::resident_images(nn::image_view(pixels, dataset.encoding))};
  Fold fold = Folds(dataset, {.folds = 4}).fold(0);
  Folder folder;  // each rank has its own, as if it could not see the files of rank 0
  Progress silent{false};
};

TEST_F(Resume, GivesTheSameBitsAfterAStopAtEveryStep) {
  for (const nn::Model kind : {nn::Model::hcnn, nn::Model::lstm}) {
    model = kind;
    const Folder scratch;
    const Fitted whole = finish(world(), scratch.path() / "whole");
    int stops = 0;
    while (!run(world(), scratch.path(), 1)) ++stops;
    EXPECT_EQ(stops, 6);
    const Fitted resumed = finish(world(), scratch.path());
    EXPECT_TRUE(resumed.network->parameters().flat().equal(whole.network->parameters().flat()));
    EXPECT_EQ(resumed.history.best_epoch, whole.history.best_epoch);
    for (const int epoch : {0, 1})
      EXPECT_EQ(resumed.history.epochs.at(epoch).train_loss,
                whole.history.epochs[epoch].train_loss);
  }
}

TEST_F(Resume, OnOtherRanksMatchesToRounding) {
  const auto solo = solo_communicator();
  const Fitted whole = finish(*solo, folder.path() / "whole");
  ASSERT_FALSE(run(*solo, folder.path(), 4));
  const Fitted resumed = finish(world(), folder.path());
  EXPECT_NEAR(resumed.history.epochs.at(1).train_loss, whole.history.epochs[1].train_loss, 1e-5);
  EXPECT_NEAR(resumed.history.epochs[1].validation_loss, whole.history.epochs[1].validation_loss,
              1e-4);
  EXPECT_TRUE(
      close(resumed.network->parameters().flat(), whole.network->parameters().flat(), 1e-4));
}

}  // namespace
}  // namespace hcnn::test

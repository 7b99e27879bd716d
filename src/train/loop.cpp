#include "hcnn/train/loop.hpp"

#include <cmath>
#include <format>

#include "hcnn/base/stop.hpp"
#include "hcnn/train/stepper.hpp"
#include "hcnn/train/stopping.hpp"
#include "hcnn/train/validation.hpp"

namespace hcnn {
namespace {

// Whether any rank says so.
bool any_rank(bool mine, Communicator& group) {
  const std::vector<std::string> votes = group.gather(mine ? "y" : "");
  return std::ranges::count(votes, "y") > 0;
}

class Trainer {
 public:
  Trainer(nn::Network& network, const TrainingData& data, const TrainingJob& job,
          Communicator& group, Progress& progress)
      : network_(network),
        data_(data),
        job_(job),
        group_(group),
        progress_(progress),
        samples_(data.samples_of(job.fold.training)),
        stepper_(network, data.images, job.settings, group,
                 loss_weights(samples_, network.spec().classes.size(), job.settings.balanced)),
        stopping_(job.settings.gl_threshold, job.settings.patience,
                  job.settings.optimiser == Optimiser::adamw),
        best_weights_(network.parameters().flat().clone()) {}

  History run() {
    start();
    progress_.begin(job_.name);
    for (bool over = false; !over;) {
      over = finish_epoch(take_steps()) || epoch_number() > job_.settings.epochs;
      if (!over) save();
    }
    network_.parameters().flat().copy_(best_weights_);
    if (job_.settings.calibrated) network_.set_temperature(agreed_validation().temperature);
    return {position_.epochs, best_epoch_, std::ssize(samples_)};
  }

 private:
  [[nodiscard]] int epoch_number() const { return static_cast<int>(position_.epochs.size()) + 1; }

  [[nodiscard]] TrainingState state() const {
    TrainingState state = stepper_.state();
    state.merge(network_.parameters().parts_of(best_weights_, "best/"));
    return state;
  }

  void start() {
    const auto saved = job_.checkpoints ? job_.checkpoints->load(state(), group_) : std::nullopt;
    if (!saved) {
      network_.parameters().initialise(Random(Purpose::weights, {job_.seed.seed, job_.seed.job}));
      network_.adapt(data_.images, windows_of(samples_, network_.device().where));
      return;
    }
    position_ = *saved;
    for (const Epoch& epoch : position_.epochs) {
      if (stopping_.judge(epoch.validation_loss, epoch.validation_accuracy).best)
        best_epoch_ = epoch.number;
    }
    progress_.say(std::format("{}: resuming in epoch {}, after step {}", job_.name, epoch_number(),
                              position_.steps));
  }

  void save() {
    if (job_.checkpoints && group_.rank() == 0) job_.checkpoints->save(position_, state());
    since_save_ = {};
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): the check is the point
  double require_finite(double loss) const {
    if (std::isfinite(loss)) return loss;
    throw Diverged(std::format("{}: the loss is not finite in epoch {}; try an --lr below {}",
                               job_.name, epoch_number(), job_.settings.learning_rate));
  }

  // Adds the time since it was last called to the epoch's.
  void clock_in() { position_.seconds += std::exchange(unclocked_, {}).seconds(); }

  // Between steps: saves if it is time, and stops if any rank was asked to.
  void offer_pause() {
    const bool asked = job_.asked_to_stop && job_.asked_to_stop();
    const bool due = job_.checkpoints && since_save_.seconds() >= job_.checkpoints->seconds_between;
    if (!any_rank(asked || due, group_)) return;
    const bool stops = any_rank(asked, group_);
    position_.loss_sum = require_finite(stepper_.loss_sum());
    clock_in();
    save();
    if (stops)
      throw Stopped(
          std::format("saved in epoch {}, after step {}", epoch_number(), position_.steps));
  }

  // The rest of an epoch's steps. Returns their mean loss.
  double take_steps() {
    constexpr int kStepsBetweenChecks = 64;
    const std::int64_t size = std::ssize(samples_);
    const std::int64_t steps =
        stepper_.load(plan_epoch(samples_, job_.settings.batch_size, job_.seed, epoch_number(),
                                 {group_.rank(), group_.size()}),
                      position_.steps, position_.loss_sum);
    while (position_.steps < steps) {
      stepper_.step();
      if (++position_.steps % kStepsBetweenChecks == 0) require_finite(stepper_.loss_sum());
      const std::int64_t done = size * (epoch_number() - 1) + size * position_.steps / steps;
      if (!done_at_start_) done_at_start_ = done - size / steps;
      progress_.update(done - *done_at_start_, size * job_.settings.epochs - *done_at_start_);
      offer_pause();
    }
    return require_finite(stepper_.mean_loss());
  }

  // Rank 0's figures hold for all, so that no rounding can part the ranks.
  Validation agreed_validation() {
    const Validation mine = validate(network_, data_, job_.fold.validation, job_.settings, group_);
    const Json agreed =
        Json::parse(group_.broadcast(Json{mine.loss, mine.accuracy, mine.temperature}.dump()));
    return {require_finite(number_in(agreed[0])), agreed[1], agreed[2]};
  }

  // Validates, and returns whether to stop early.
  bool finish_epoch(double train_loss) {
    const Validation validation = agreed_validation();
    clock_in();
    const Epoch epoch{epoch_number(), train_loss, validation.loss, validation.accuracy,
                      position_.seconds};
    const Verdict verdict = stopping_.judge(epoch.validation_loss, epoch.validation_accuracy);
    if (verdict.best) {
      best_weights_.copy_(network_.parameters().flat());
      best_epoch_ = epoch.number;
    }
    position_.epochs.push_back(epoch);
    position_ = {.epochs = std::move(position_.epochs)};
    progress_.say(std::format(
        "{} epoch {}: loss {:.4f}, validation loss {:.4f}, accuracy {:.2f}%, {:.0f} seq/s",
        job_.name, epoch.number, epoch.train_loss, epoch.validation_loss,
        100 * epoch.validation_accuracy, static_cast<double>(samples_.size()) / epoch.seconds));
    return verdict.stop;
  }

  nn::Network& network_;
  const TrainingData& data_;
  const TrainingJob& job_;
  Communicator& group_;
  Progress& progress_;
  std::vector<Sample> samples_;
  Stepper stepper_;
  EarlyStopping stopping_;
  at::Tensor best_weights_;
  int best_epoch_ = 0;
  Position position_;
  std::optional<std::int64_t> done_at_start_;  // windows that earlier runs trained on
  Stopwatch unclocked_;
  Stopwatch since_save_;
};

}  // namespace

Fitted train(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
             const TrainingJob& job, Communicator& group, Progress& progress) {
  auto network = std::make_unique<nn::Network>(spec, device);
  History history = Trainer(*network, data, job, group, progress).run();
  return {std::move(network), std::move(history)};
}

}  // namespace hcnn

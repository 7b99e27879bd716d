#include "hcnn/train/loop.hpp"

#include <ATen/ops/from_blob.h>

#include <cmath>
#include <format>

#include "hcnn/nn/predict.hpp"
#include "hcnn/train/stepper.hpp"
#include "hcnn/train/stopping.hpp"

namespace hcnn {
namespace {

std::vector<Sample> samples_of(const TrainingData& data, std::span<const std::int32_t> records) {
  std::vector<Sample> samples;
  for (const std::int32_t record : records) {
    const Range windows = data.windows.of(record);
    for (std::int64_t window = windows.begin; window < windows.end; ++window) {
      samples.push_back({window, data.dataset.labels[record]});
    }
  }
  return samples;
}

double require_finite(double loss, const TrainingJob& job, int epoch) {
  if (std::isfinite(loss)) return loss;
  throw Diverged(std::format("{}: the loss is not finite in epoch {}; try an --lr below {}",
                             job.name, epoch, job.settings.learning_rate));
}

// Rank 0's verdict holds for all, so that no rounding can part the ranks.
Verdict agreed(Verdict verdict, Communicator& group) {
  const std::string flags = group.broadcast({verdict.best ? 'y' : 'n', verdict.stop ? 'y' : 'n'});
  return {.best = flags[0] == 'y', .stop = flags[1] == 'y'};
}

}  // namespace

std::vector<std::int32_t> TrainingData::labels_of(std::span<const std::int32_t> records) const {
  std::vector<std::int32_t> labels;
  for (const std::int32_t record : records) labels.push_back(dataset.labels[record]);
  return labels;
}

Probabilities predict_records(const nn::Network& network, const TrainingData& data,
                              std::span<const std::int32_t> records, Communicator& group) {
  std::vector<std::int64_t> windows;
  for (const Sample& sample : samples_of(data, records)) windows.push_back(sample.window);
  std::vector<std::int64_t> first_window{0};
  for (const std::int32_t record : records)
    first_window.push_back(first_window.back() + data.windows.of(record).size());

  const Range mine = share_of(std::ssize(windows), group.rank(), group.size());
  const at::Tensor rows = at::from_blob(windows.data(), {std::ssize(windows)}, at::kLong)
                              .slice(0, mine.begin, mine.end);
  const at::Tensor share =
      nn::window_probabilities(network, data.images, rows.to(network.device().where));
  const at::Tensor all = share.new_zeros({std::ssize(windows), share.size(1)});
  all.slice(0, mine.begin, mine.end).copy_(share);
  nn::sum_over(group, all);
  group.wait();
  return nn::mean_by_record(all, first_window);
}

History train(nn::Network& network, const TrainingData& data, const TrainingJob& job,
              Communicator& group, Progress& progress) {
  constexpr int kStepsBetweenChecks = 64;
  const TrainSettings& settings = job.settings;
  const std::vector<Sample> samples = samples_of(data, job.fold.training);
  const std::vector<std::int32_t> validation_labels = data.labels_of(job.fold.validation);
  network.parameters().initialise(Random(Purpose::weights, {job.seed.seed, job.seed.fold}));
  Stepper stepper(network, data.images, settings, group);
  EarlyStopping stopping(settings.gl_threshold, settings.patience);
  const at::Tensor best_weights = network.parameters().flat().clone();
  const std::int64_t size = std::ssize(samples);
  History history{.windows_in_epoch = size};
  progress.begin(job.name, size * settings.epochs);

  for (int number = 1; number <= settings.epochs; ++number) {
    const Stopwatch stopwatch;
    const Plan plan =
        plan_epoch(samples, settings.batch_size, job.seed, number, {group.rank(), group.size()});
    stepper.load(plan);
    for (std::int64_t step = 1; step <= plan.steps; ++step) {
      stepper.step();
      if (step % kStepsBetweenChecks == 0) require_finite(stepper.mean_loss(), job, number);
      progress.update(size * (number - 1) + size * step / plan.steps);
    }
    Epoch epoch{.number = number, .train_loss = require_finite(stepper.mean_loss(), job, number)};
    const Probabilities validation = predict_records(network, data, job.fold.validation, group);
    epoch.validation_loss =
        require_finite(mean_cross_entropy(validation, validation_labels), job, number);
    epoch.validation_accuracy = score(validation, validation_labels).accuracy;
    const Verdict verdict =
        agreed(stopping.judge(epoch.validation_loss, epoch.validation_accuracy), group);
    if (verdict.best) {
      best_weights.copy_(network.parameters().flat());
      history.best_epoch = number;
    }
    epoch.seconds = stopwatch.seconds();
    history.epochs.push_back(epoch);
    progress.say(std::format(
        "{} epoch {}: loss {:.4f}, validation loss {:.4f}, accuracy {:.2f}%, {:.0f} seq/s",
        job.name, number, epoch.train_loss, epoch.validation_loss, 100 * epoch.validation_accuracy,
        static_cast<double>(size) / epoch.seconds));
    if (verdict.stop) break;
  }
  network.parameters().flat().copy_(best_weights);
  return history;
}

}  // namespace hcnn

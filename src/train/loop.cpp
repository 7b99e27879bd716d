#include "hcnn/train/loop.hpp"

#include <ATen/ops/tensor.h>

#include <cmath>
#include <format>

#include "hcnn/nn/predict.hpp"
#include "hcnn/train/stepper.hpp"
#include "hcnn/train/stopping.hpp"

namespace hcnn {
namespace {

at::Tensor windows_of(std::span<const Sample> samples, const nn::Network& network) {
  std::vector<std::int64_t> windows;
  for (const Sample& sample : samples) windows.push_back(sample.window);
  return at::tensor(windows).to(network.device().where);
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

std::vector<Sample> TrainingData::samples_of(std::span<const std::int32_t> records) const {
  std::vector<Sample> samples;
  for (const std::int32_t record : records) {
    const Range range = windows.of(record);
    for (std::int64_t window = range.begin; window < range.end; ++window)
      samples.push_back({window, dataset.labels[record]});
  }
  return samples;
}

std::vector<std::int32_t> TrainingData::labels_of(std::span<const std::int32_t> records) const {
  std::vector<std::int32_t> labels;
  for (const std::int32_t record : records) labels.push_back(dataset.labels[record]);
  return labels;
}

Probabilities predict_records(const nn::Network& network, const TrainingData& data,
                              std::span<const std::int32_t> records, Communicator& group) {
  const at::Tensor windows = windows_of(data.samples_of(records), network);
  std::vector<std::int64_t> first_window{0};
  for (const std::int32_t record : records)
    first_window.push_back(first_window.back() + data.windows.of(record).size());

  const Range mine = share_of(windows.size(0), group.rank(), group.size());
  const at::Tensor share =
      nn::window_probabilities(network, data.images, windows.slice(0, mine.begin, mine.end));
  const at::Tensor all = share.new_zeros({windows.size(0), share.size(1)});
  all.slice(0, mine.begin, mine.end).copy_(share);
  nn::sum_over(group, all);
  group.wait();
  return nn::mean_by_record(all, first_window);
}

Validation validate(const nn::Network& network, const TrainingData& data,
                    std::span<const std::int32_t> records, Communicator& group) {
  const Probabilities probabilities = predict_records(network, data, records, group);
  const std::vector<std::int32_t> labels = data.labels_of(records);
  const double loss = mean_cross_entropy(probabilities, labels);
  return {loss, std::isfinite(loss) ? score(probabilities, labels).accuracy : 0};
}

Fitted train(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
             const TrainingJob& job, Communicator& group, Progress& progress) {
  constexpr int kStepsBetweenChecks = 64;
  const TrainSettings& settings = job.settings;
  const std::vector<Sample> samples = data.samples_of(job.fold.training);
  auto trained = std::make_unique<nn::Network>(spec, device);
  nn::Network& network = *trained;
  network.parameters().initialise(Random(Purpose::weights, {job.seed.seed, job.seed.fold}));
  network.adapt(data.images, windows_of(samples, network));
  Stepper stepper(network, data.images, settings, group);
  EarlyStopping stopping(settings.gl_threshold, settings.patience);
  const at::Tensor best_weights = network.parameters().flat().clone();
  const std::int64_t size = std::ssize(samples);
  History history{.windows_in_epoch = size};
  progress.begin(job.name);

  for (int number = 1; number <= settings.epochs; ++number) {
    const Stopwatch stopwatch;
    const Plan plan =
        plan_epoch(samples, settings.batch_size, job.seed, number, {group.rank(), group.size()});
    stepper.load(plan);
    for (std::int64_t step = 1; step <= plan.steps; ++step) {
      stepper.step();
      if (step % kStepsBetweenChecks == 0) require_finite(stepper.mean_loss(), job, number);
      progress.update(size * (number - 1) + size * step / plan.steps, size * settings.epochs);
    }
    Epoch epoch{.number = number, .train_loss = require_finite(stepper.mean_loss(), job, number)};
    const Validation validation = validate(network, data, job.fold.validation, group);
    epoch.validation_loss = require_finite(validation.loss, job, number);
    epoch.validation_accuracy = validation.accuracy;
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
  return {std::move(trained), history};
}

}  // namespace hcnn

#include "experiment/fold_job.hpp"

#include "experiment/run_folder.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/dataset/leakage.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/nn/model_file.hpp"
#include "hcnn/nn/predict.hpp"
#include "hcnn/report/results.hpp"
#include "hcnn/report/tables.hpp"
#include "hcnn/train/svm.hpp"

namespace hcnn {
namespace {

void write_predictions(const std::filesystem::path& path, const Dataset& dataset, const Fold& fold,
                       const Probabilities& probabilities) {
  write_stream(path, Existing::replace, [&](std::ostream& out) {
    PredictionTable table(out, dataset.classes, /*labelled=*/true);
    for (std::int64_t i = 0; i < probabilities.rows(); ++i) {
      const std::int32_t record = fold.test[i];
      table.add(dataset.names[record], probabilities.row(i),
                dataset.classes[dataset.labels[record]]);
    }
  });
}

Json describe_training(const Fitted& fitted) {
  const History& history = fitted.history;
  const nn::Device& device = fitted.network->device();
  Json epochs;
  for (const Epoch& epoch : history.epochs) {
    epochs.push_back({{"epoch", epoch.number},
                      {"train_loss", epoch.train_loss},
                      {"validation_loss", epoch.validation_loss},
                      {"validation_accuracy", epoch.validation_accuracy}});
  }
  return {{"parameters", fitted.network->parameters().count()},
          {"device", device.where.is_cpu() ? "cpu" : "cuda " + name_of(device.precision)},
          {"epochs", history.epochs.size()},
          {"best_epoch", history.best_epoch},
          {"train_seconds", history.seconds()},
          {"train_sequences_per_second", history.windows_per_second()},
          {"history", epochs}};
}

Json describe_split(const Dataset& dataset, const Fold& fold) {
  const Leakage leakage = measure_leakage(dataset, fold);
  return {{"training_records", fold.training.size()},
          {"validation_records", fold.validation.size()},
          {"left_out_records", fold.left_out},
          {"overlapping_test_records", leakage.overlapping},
          {"right_by_neighbour", leakage.neighbour_right}};
}

Fitted fit(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
           const TrainingJob& job, Communicator& group, Progress& progress) {
  if (spec.model == nn::Model::svm) return fit_svm(spec, device, data, job, progress);
  try {
    return train(spec, device, data, job, group, progress);
  } catch (const Diverged&) {
    if (group.rank() != 0)
      group.broadcast("");  // never answered: rank 0 reports it, and ends the job
    throw;
  }
}

}  // namespace

Json run_fold(const FoldJob& job, const RunSettings& settings, const nn::Device& device,
              Communicator& ranks, Progress& progress) {
  const Study& study = *job.study;
  const bool alone = study.spec.model == nn::Model::svm;  // libsvm cannot share a fit
  if (alone && ranks.rank() != 0) return {};
  const auto solo = solo_communicator();
  Communicator& group = alone ? *solo : ranks;

  const Source& source = *study.source;
  const Dataset& dataset = source.dataset;
  const Fold fold = Folds(dataset, settings.fold_rule()).fold(job.fold);
  const Windows windows(dataset.sequences, study.spec.encoding);
  const std::vector<Pixel> images = source.images(study.spec.encoding);
  const TrainingData data{dataset, windows,
                          nn::image_view(images, study.spec.encoding).to(device.where)};
  const TrainingJob training{
      .name = std::format("{} {} fold {}", source.name, study.name, job.fold),
      .fold = fold,
      .settings = settings.training,
      .seed = {settings.seed, static_cast<std::uint64_t>(job.fold)}};
  const Fitted fitted = fit(study.spec, device, data, training, group, progress);
  const Probabilities probabilities = predict_records(*fitted.network, data, fold.test, group);
  if (group.rank() != 0) return {};

  const std::vector<std::int32_t> labels = data.labels_of(fold.test);
  const Scores scores = score(probabilities, labels);
  Json result{{"dataset", source.name},
              {"model", study.name},
              {"settings", fingerprint(settings, study)},
              {"reproduces", settings.reproduces},
              {"fold", job.fold},
              {"ranks", group.size()},
              {"test", scores}};
  result.update(describe_split(dataset, fold));
  result.update(describe_training(fitted));
  result["details"] = test_details(dataset.classes, probabilities, labels);

  const std::filesystem::path folder = fold_folder(settings, study, job.fold);
  nn::save_model(folder / "model.safetensors", *fitted.network, {source.hash, job.fold});
  write_file(folder / "history.tsv", history_tsv(fitted.history));
  write_predictions(folder / "predictions.tsv", dataset, fold, probabilities);
  write_result(folder, result);
  progress.say(std::format("{}: kept epoch {}; test accuracy {:.2f}% on {} records", training.name,
                           fitted.history.best_epoch, 100 * scores.accuracy, scores.n));
  return result;
}

}  // namespace hcnn

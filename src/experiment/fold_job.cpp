#include "experiment/fold_job.hpp"

#include "experiment/run_folder.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/dataset/leakage.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/nn/model_file.hpp"
#include "hcnn/nn/predict.hpp"
#include "hcnn/report/tables.hpp"
#include "hcnn/train/loop.hpp"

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

}  // namespace

Json run_fold(const FoldJob& job, const RunSettings& settings, const nn::Device& device,
              Communicator& group, Progress& progress) {
  const Source& source = *job.source;
  const Dataset& dataset = source.dataset;
  const Fold fold = job.folds->fold(job.fold);
  const Windows windows(dataset.sequences, dataset.encoding);
  const TrainingData data{dataset, windows,
                          nn::image_view(source.images, dataset.encoding).to(device.where)};
  nn::Network network({job.model, settings.architecture, dataset.encoding, dataset.classes},
                      device);

  const TrainingJob training{
      .name = std::format("{} {} fold {}", source.name, name_of(job.model), job.fold),
      .fold = fold,
      .settings = settings.training,
      .seed = {settings.seed, static_cast<std::uint64_t>(job.fold)}};
  History history;
  try {
    history = train(network, data, training, group, progress);
  } catch (const Diverged&) {
    if (group.rank() == 0) throw;
    group.broadcast("");  // never answered: rank 0 reports the error, and ends the job
    throw;
  }
  const Probabilities probabilities = predict_records(network, data, fold.test, group);
  if (group.rank() != 0) return {};

  const Scores scores = score(probabilities, data.labels_of(fold.test));
  const Leakage leakage = measure_leakage(dataset, fold);
  Json result{{"format_version", kRunFormatVersion},
              {"dataset", source.name},
              {"model", name_of(job.model)},
              {"settings", fingerprint(settings, source)},
              {"parameters", network.parameters().count()},
              {"fold", job.fold},
              {"ranks", group.size()},
              {"device", device.where.is_cpu() ? "cpu" : "cuda " + name_of(device.precision)},
              {"epochs", history.epochs.size()},
              {"best_epoch", history.best_epoch},
              {"train_seconds", history.seconds()},
              {"train_sequences_per_second", history.windows_per_second()},
              {"training_records", fold.training.size()},
              {"validation_records", fold.validation.size()},
              {"left_out_records", fold.left_out},
              {"overlapping_test_records", leakage.overlapping},
              {"right_by_neighbour", leakage.neighbour_right},
              {"test", scores}};

  const std::filesystem::path folder = fold_folder(settings, source, job.model, job.fold);
  nn::save_model(folder / "model.safetensors", network, {source.hash, job.fold});
  write_file(folder / "history.tsv", history_tsv(history));
  write_predictions(folder / "predictions.tsv", dataset, fold, probabilities);
  write_file(folder / kResultFile, json_text(result));
  progress.say(std::format("{}: kept epoch {}; test accuracy {:.2f}% on {} records", training.name,
                           history.best_epoch, 100 * scores.accuracy, scores.n));
  return result;
}

}  // namespace hcnn

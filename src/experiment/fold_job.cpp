#include "experiment/fold_job.hpp"

#include "experiment/run_folder.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/base/stop.hpp"
#include "hcnn/dataset/leakage.hpp"
#include "hcnn/experiment/owner.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/nn/model_file.hpp"
#include "hcnn/report/results.hpp"
#include "hcnn/report/tables.hpp"
#include "hcnn/train/svm.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModelFile = "model.safetensors";
// Under another name, so that the search's folder stands for its winner alone.
constexpr const char* kTrialModelFile = "trial.safetensors";
constexpr const char* kHistoryFile = "history.tsv";

// A job's records and their images.
struct FoldData {
  FoldData(const FoldJob& job, const nn::Device& device)
      : source(*job.study->source),
        fold(Folds(source.dataset, job.study->settings.fold_rule()).fold(job.fold)),
        windows(source.dataset.sequences, job.study->spec.encoding),
        data{source.dataset, windows,
             source.images(windows, job.study->spec.encoding, device.where)} {}

  const Source& source;
  Fold fold;
  Windows windows;
  TrainingData data;
};

// Whose a folder is.
Json heading_of(const FoldJob& job) {
  const Study& study = *job.study;
  Json heading{{"dataset", study.source->name},
               {"model", study.name},
               {"settings", fingerprint(study)},
               {"reproduces", study.settings.reproduces},
               {"fold", job.fold}};
  if (job.trial) heading["trial"] = *job.trial;
  return heading;
}

Json describe_training(const Fitted& fitted, const Fold& fold, int ranks) {
  const History& history = fitted.history;
  const nn::Device& device = fitted.network->device();
  const Epoch& best = history.epochs[history.best_epoch - 1];
  return {{"ranks", ranks},
          {"training_records", fold.training.size()},
          {"validation_records", fold.validation.size()},
          {"left_out_records", fold.left_out},
          {"parameters", fitted.network->parameters().count()},
          {"device", device.where.is_cpu() ? "cpu" : "cuda " + name_of(device.precision)},
          {"epochs", history.epochs.size()},
          {"best_epoch", history.best_epoch},
          {"validation_accuracy", best.validation_accuracy},
          {"validation_loss", best.validation_loss},
          {"train_seconds", history.seconds()},
          {"train_sequences_per_second", history.windows_per_second()},
          {"history", history.epochs}};
}

// Writes the table of the test records, and returns their scores.
Json write_test(const fs::path& folder, const FoldData& records,
                const Probabilities& probabilities) {
  const Dataset& dataset = records.source.dataset;
  const std::vector<std::int32_t> labels = records.data.labels_of(records.fold.test);
  write_stream(folder / "predictions.tsv", Existing::replace, [&](std::ostream& out) {
    PredictionTable table(out, dataset.classes, /*labelled=*/true);
    for (std::int64_t i = 0; i < probabilities.rows(); ++i)
      table.add(dataset.names[records.fold.test[i]], probabilities.row(i),
                dataset.classes[labels[i]]);
  });
  const Leakage leakage = measure_leakage(dataset, records.fold);
  return {{"test", score(probabilities, labels)},
          {"overlapping_test_records", leakage.overlapping},
          {"right_by_neighbour", leakage.neighbour_right},
          {"details", test_details(dataset.classes, probabilities, labels)}};
}

// A job's folder, for a group whose rank 0 alone owns it and writes to it.
class Workplace {
 public:
  // Throws Stopped if the job cannot begin. Collective.
  Workplace(const FoldJob& job, Communicator& group)
      : folder_(job.folder()), heading_(heading_of(job)) {
    const bool stops = std::ranges::count(group.gather(stop_requested() ? "y" : ""), "y") > 0;
    const std::string obstacle = group.broadcast(stops               ? kNotBegun
                                                 : group.rank() == 0 ? take()
                                                                     : "");
    if (!obstacle.empty()) throw Stopped(obstacle);
    checkpoints_ = {folder_, json_text(heading_), job.study->settings.checkpoint_seconds,
                    [this] { owner_->require(); }};
  }

  [[nodiscard]] const Checkpoints& checkpoints() const { return checkpoints_; }

  // For writing to.
  [[nodiscard]] const fs::path& folder() const {
    owner_->require();
    return folder_;
  }

  Json finish(const Json& findings) {
    Json result = heading_;
    result.update(findings);
    write_record(folder() / kResultFile, result);
    tidy();
    return result;
  }

  // So that the job can be tried again with other settings.
  void abandon() const {
    fs::remove(folder() / kStartFile);
    checkpoints_.remove();
  }

 private:
  // Returns why the folder cannot be taken, if it cannot.
  std::string take() {
    try {
      owner_.emplace(folder_);
    } catch (const FolderTaken& taken) {
      return taken.what();
    } catch (const Stopped&) {
      return kNotBegun;
    }
    if (fs::exists(folder_ / kResultFile)) {
      tidy();
      return "another job has finished it";
    }
    remove_temporaries(folder_, /*of_anyone=*/true);
    write_record(folder_ / kStartFile, heading_);
    return "";
  }

  void tidy() {
    Checkpoints{folder_}.remove();
    fs::remove(folder_ / kStartFile);
    owner_->remove_files();
  }

  fs::path folder_;
  Json heading_;
  std::optional<Ownership> owner_;
  Checkpoints checkpoints_;
};

Json train_and_test(const FoldJob& job, const nn::Device& device, Workplace& place,
                    Communicator& group, Progress& progress) {
  const Study& study = *job.study;
  const FoldData records(job, device);
  const TrainingJob training{.name = job.name(),
                             .fold = records.fold,
                             .settings = study.settings.training,
                             .seed = {study.settings.seed, static_cast<std::uint64_t>(job.fold)},
                             .checkpoints = place.checkpoints(),
                             .asked_to_stop = stop_requested};
  const Fitted fitted = study.spec.model == nn::Model::svm
                            ? fit_svm(study.spec, device, records.data, training, progress)
                            : train(study.spec, device, records.data, training, group, progress);
  Probabilities tested;
  if (!job.trial) tested = predict_records(*fitted.network, records.data, records.fold.test, group);
  if (group.rank() != 0) return {};

  Json findings = describe_training(fitted, records.fold, group.size());
  nn::save_model(place.folder() / (job.trial ? kTrialModelFile : kModelFile), *fitted.network,
                 {study.source->hash, job.fold});
  write_file(place.folder() / kHistoryFile, history_tsv(fitted.history));
  if (!job.trial) findings.update(write_test(place.folder(), records, tested));
  Json result = place.finish(findings);
  progress.say(
      std::format("{}: kept epoch {}; {} accuracy {}% on {} records", job.name(),
                  fitted.history.best_epoch, job.trial ? "validation" : "test",
                  per_cent(job.trial ? result["validation_accuracy"] : result["test"]["accuracy"]),
                  (job.trial ? records.fold.validation : records.fold.test).size()));
  return result;
}

}  // namespace

std::string FoldJob::name() const {
  return std::format("{} {} {} {}", study->source->name, study->name, trial ? "trial" : "fold",
                     trial.value_or(fold));
}

fs::path FoldJob::folder() const {
  return study->settings.out / study->source->name / study->name /
         std::format("{}-{}", trial ? "trial" : "fold", trial.value_or(fold));
}

Json run_fold(const FoldJob& job, const nn::Device& device, Communicator& ranks,
              Progress& progress) {
  const bool alone = job.study->spec.model == nn::Model::svm;  // libsvm cannot share a fit
  if (alone && ranks.rank() != 0) return {};
  const auto solo = solo_communicator();
  Communicator& group = alone ? *solo : ranks;
  Workplace place(job, group);
  try {
    return train_and_test(job, device, place, group, progress);
  } catch (const Diverged& failure) {
    if (job.trial) {
      progress.say(failure.what());
      return group.rank() == 0 ? place.finish({{"failure", failure.what()}}) : Json();
    }
    if (group.rank() != 0)
      group.broadcast("");  // never answered: rank 0 reports it, and ends the job
    place.abandon();
    throw;
  }
}

Json test_trial(const FoldJob& job, const Json& trial_result, const nn::Device& device) {
  const fs::path folder = FoldJob{job.study, job.fold}.folder();
  const auto tested_already = [&]() -> std::optional<Json> {
    if (!fs::exists(folder / kResultFile)) return std::nullopt;
    const Json result = read_record(folder / kResultFile);
    return result.value("trial", Json()) == trial_result.at("trial") ? std::optional(result)
                                                                     : std::nullopt;
  };
  if (const auto result = tested_already()) return *result;
  std::optional<Ownership> owner;
  try {
    owner.emplace(folder);
  } catch (const FolderTaken& taken) {
    throw Stopped(std::format("{}: {}", folder.string(), taken.what()));
  }
  if (const auto result = tested_already()) return *result;

  const nn::LoadedModel model = nn::load_model(job.folder() / kTrialModelFile, device);
  const FoldData records(job, device);
  const Probabilities tested =
      predict_records(*model.network, records.data, records.fold.test, *solo_communicator());
  owner->require();
  fs::remove(folder / kResultFile);
  nn::save_model(folder / kModelFile, *model.network, model.origin);
  write_file(folder / kHistoryFile, history_tsv({trial_result.at("history")}));
  Json result = trial_result;
  result.update(write_test(folder, records, tested));
  write_record(folder / kResultFile, result);
  return result;
}

}  // namespace hcnn

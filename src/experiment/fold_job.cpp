#include "experiment/fold_job.hpp"

#include "experiment/run_folder.hpp"
#include "experiment/workplace.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/base/stop.hpp"
#include "hcnn/dataset/leakage.hpp"
#include "hcnn/experiment/recipe.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/nn/model_file.hpp"
#include "hcnn/report/results.hpp"
#include "hcnn/report/summary.hpp"
#include "hcnn/train/balance.hpp"
#include "hcnn/train/svm.hpp"
#include "hcnn/train/validation.hpp"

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
        windows(source.dataset.sequences, job.learner().spec.encoding),
        data{source.dataset, windows,
             source.images(windows, job.learner().spec.encoding, device.where)},
        balanced(job.learner().training.balance == Switch::on) {}

  const Source& source;
  Fold fold;
  Windows windows;
  TrainingData data;
  bool balanced;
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
  if (job.member) heading["member"] = *job.member;
  return heading;
}

Json describe_training(const Fitted& fitted, const TrainingJob& job, int ranks) {
  const Fold& fold = job.fold;
  const History& history = fitted.history;
  const nn::Device& device = fitted.network->device();
  const Epoch& best = history.epochs[history.best_epoch - 1];
  return {{"ranks", ranks},
          {"training_records", fold.training.size()},
          {"validation_records", fold.validation.size()},
          {"left_out_records", fold.left_out},
          {"parameters", fitted.network->parameters().count()},
          {"device", device.where.is_cpu() ? "cpu" : "cuda " + name_of(device.precision)},
          {"both_strands", fitted.network->spec().both_strands},
          {"shift", job.settings.shift},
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
  const std::vector<float> weights =
      records.balanced ? balancing_weights(labels, dataset.classes.size()) : std::vector<float>();
  return {{"test", score(probabilities, labels)},
          {"overlapping_test_records", leakage.overlapping},
          {"right_by_neighbour", leakage.neighbour_right},
          {"details", test_details(dataset.classes, probabilities, labels, weights)}};
}

Json train_and_test(const FoldJob& job, const nn::Device& device, Workplace& place,
                    Communicator& group, Progress& progress) {
  const Study& study = *job.study;
  const FoldData records(job, device);
  const auto [spec, settings] = set_up_fold(job.learner().spec, job.learner().training,
                                            study.source->dataset, records.fold.training);
  const TrainingJob training{
      .name = job.name(),
      .fold = records.fold,
      .settings = settings,
      .seed = {study.settings.seed,
               job.fold + (static_cast<std::uint64_t>(job.member.value_or(0)) << 32)},
      .checkpoints = place.checkpoints(),
      .asked_to_stop = stop_requested};
  const bool is_svm = spec.model == nn::Model::svm;
  if (!is_svm) {
    progress.say(std::format("{}: k = {}, {} epochs in batches of {}, {}", job.name(),
                             spec.encoding.k, settings.epochs, settings.batch_size,
                             describe_views(spec.both_strands, settings.shift)));
  }
  const Fitted fitted = is_svm ? fit_svm(spec, device, records.data, training, progress)
                               : train(spec, device, records.data, training, group, progress);
  const bool tests = !job.trial && !job.member;
  Probabilities tested;
  if (tests) tested = predict_records(*fitted.network, records.data, records.fold.test, group);
  if (group.rank() != 0) return {};

  Json findings = describe_training(fitted, training, group.size());
  nn::save_model(place.folder() / (job.trial ? kTrialModelFile : kModelFile), *fitted.network,
                 {study.source->hash, job.fold, job.member ? study.name : ""});
  write_file(place.folder() / kHistoryFile, history_tsv(fitted.history));
  if (tests) findings.update(write_test(place.folder(), records, tested));
  Json result = place.finish(findings);
  progress.say(
      std::format("{}: kept epoch {}; {} accuracy {}% on {} records", job.name(),
                  fitted.history.best_epoch, tests ? "test" : "validation",
                  per_cent(tests ? result["test"]["accuracy"] : result["validation_accuracy"]),
                  (tests ? records.fold.test : records.fold.validation).size()));
  return result;
}

Json result_of_member(const FoldJob& member, std::span<const Json> fresh) {
  const Json heading = heading_of(member);
  const auto found = std::ranges::find_if(fresh, [&](const Json& result) {
    return std::ranges::all_of(std::array{"member", "fold", "model", "dataset"}, [&](auto key) {
      return json_text(result.at(key)) == json_text(heading.at(key));
    });
  });
  Json result = found == fresh.end() ? read_record(member.folder() / kResultFile) : *found;
  refuse_differences(member.study->settings.out, result.at("settings"), heading.at("settings"));
  return result;
}

// The history that stands for an ensemble is its first member's.
Json test_ensemble(const FoldJob& job, const nn::Device& device, Workplace& place,
                   Communicator& group, Progress& progress) {
  const int members = job.study->settings.ensemble;
  Json findings;
  Probabilities validated;
  Probabilities tested;
  for (int number = 0; number < members; ++number) {
    const FoldJob member{.study = job.study, .fold = job.fold, .member = number};
    const Json result = result_of_member(member, job.fresh_members);
    if (number == 0) {
      findings = result;
    } else {
      findings["parameters"] =
          findings["parameters"].get<std::int64_t>() + result.at("parameters").get<std::int64_t>();
      findings["train_seconds"] =
          number_in(findings["train_seconds"]) + number_in(result.at("train_seconds"));
    }
    const nn::LoadedModel model = nn::load_model(member.folder() / kModelFile, device);
    const FoldData records(member, device);
    const auto add = [&](Probabilities& mean, const std::vector<std::int32_t>& list) {
      mean.add(predict_records(*model.network, records.data, list, group), 1.0 / members);
    };
    add(validated, records.fold.validation);
    add(tested, records.fold.test);
  }
  if (group.rank() != 0) return {};
  const FoldData records(job, device);
  const Validation validation =
      judge(validated, records.data.labels_of(records.fold.validation), records.balanced);
  for (const char* key : {"member", "checksum", "format_version"}) findings.erase(key);
  findings.update({{"members", members},
                   {"validation_accuracy", validation.accuracy},
                   {"validation_loss", validation.loss}});
  findings.update(write_test(place.folder(), records, tested));
  progress.say(std::format("{}: {} members; test accuracy {}% on {} records", job.name(), members,
                           per_cent(findings["test"]["accuracy"]), records.fold.test.size()));
  return place.finish(findings);
}

}  // namespace

std::string FoldJob::name() const {
  return std::format("{} {} {} {}{}", study->source->name, study->name, trial ? "trial" : "fold",
                     trial.value_or(fold), member ? std::format(" member {}", *member) : "");
}

fs::path FoldJob::folder() const {
  const fs::path whole = study->settings.out / study->source->name / study->name /
                         std::format("{}-{}", trial ? "trial" : "fold", trial.value_or(fold));
  return member ? whole / std::format("member-{}", *member) : whole;
}

Json run_fold(const FoldJob& job, const nn::Device& device, Communicator& ranks,
              Progress& progress) {
  const bool alone = job.learner().spec.model == nn::Model::svm;  // libsvm cannot share a fit
  if (alone && ranks.rank() != 0) return {};
  const auto solo = solo_communicator();
  Communicator& group = alone ? *solo : ranks;
  const RunSettings& settings = job.study->settings;
  Workplace place(job.folder(), heading_of(job), settings.checkpoint_seconds, group);
  if (settings.ensemble > 1 && !job.member)
    return test_ensemble(job, device, place, group, progress);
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

#include "experiment/run_folder.hpp"

#include <algorithm>

#include "hcnn/base/names.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/report/results.hpp"
#include "hcnn/report/search.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kConfigTitle =
    "# The settings of an hcnn run. hcnn-dist --config reads them.\n";

template <class Value>
Json or_auto(const std::optional<Value>& value) {
  if constexpr (Named<Value>) {
    return value ? name_of(*value) : "auto";
  } else {
    return value ? Json(*value) : Json("auto");
  }
}

// The options that change results, by their names on the command line.
Json deciding_options(const RunSettings& settings, const TrainChoice& training) {
  const nn::Architecture& architecture = settings.architecture;
  return {{"recipe", name_of(settings.recipe)},
          {"split", or_auto(settings.split)},
          {"balance", name_of(training.balance)},
          {"folds", settings.folds},
          {"seed", settings.seed},
          {"ensemble", settings.ensemble},
          {"optimiser", or_auto(training.optimiser)},
          {"epochs", or_auto(training.epochs)},
          {"batch-size", or_auto(training.batch_size)},
          {"lr", or_auto(training.learning_rate)},
          {"weight-decay", or_auto(training.weight_decay)},
          {"gl-threshold", training.gl_threshold},
          {"patience", or_auto(training.patience)},
          {"strand", name_of(training.strand)},
          {"shift", or_auto(training.shift)},
          {"calibrate", name_of(training.calibrate)},
          {"conv1-kernel", architecture.conv1_kernel},
          {"conv1-channels", architecture.conv1_channels},
          {"conv2-kernel", architecture.conv2_kernel},
          {"conv2-channels", architecture.conv2_channels},
          {"pooling", name_of(architecture.pooling)},
          {"activation", name_of(architecture.activation)},
          {"channels", architecture.channels},
          {"blocks", architecture.blocks},
          {"dropout", or_auto(training.dropout)}};
}

Json without_auto(const Json& options) {
  Json fixed = Json::object();
  for (const auto& [key, value] : options.items()) {
    if (value != "auto") fixed[key] = value;
  }
  return fixed;
}

Json fingerprint_of(const RunSettings& settings, const Learner& learner) {
  Json json = deciding_options(settings, learner.training);
  json["k"] = learner.spec.encoding.k;
  json["curve"] = name_of(learner.spec.encoding.curve);
  json["length"] = learner.spec.encoding.length;
  return json;
}

// `record` is a fold's result, or what it wrote when it began.
void refuse_other_run(const Json& record, const RunSettings& settings,
                      const std::vector<Study>& studies) {
  const Json& earlier = record.at("settings");
  // What is left to the dataset is compared below, where the run has that dataset.
  Json common = without_auto(deciding_options(settings, settings.training));
  if (!settings.split || settings.split == Split::given) common.erase("folds");
  common.erase("ensemble");
  refuse_differences(settings.out, earlier, common);
  // A reproduction may be run a few datasets at a time, and any run a few models at a time.
  bool known = settings.reproduces;
  for (const Study& study : studies) {
    // As JSON, in which a name that is not UTF-8 has been mended.
    if (json_text(record.at("dataset")) != json_text(study.source->name)) continue;
    known = true;
    const Json own = fingerprint(study);
    refuse_differences(settings.out, earlier,
                       record.at("model") == study.name ? own
                                                        : Json{{"data-hash", own["data-hash"]},
                                                               {"split", own["split"]},
                                                               {"folds", own["folds"]}});
  }
  if (!known) {
    refuse("{}: holds a run on other data, {}; choose another --out", settings.out.string(),
           record.at("dataset").dump());
  }
}

}  // namespace

void refuse_users_files(const Study& study, bool searches) {
  const fs::path& run = study.settings.out;
  const fs::path config = run / "config.toml";
  std::vector<fs::path> written{config, run / "summary.json", run / "report.html",
                                run / "tables.txt", run / "figure4.svg"};
  if (searches)
    written.insert(written.end(), {run / kSearchFile, run / "trials.tsv", run / "best.toml"});
  if (study.source->encoded_by_run()) written.push_back(study.source->file);
  // A job that is starting beside this one writes the config first, so it is looked at last.
  const auto found =
      std::ranges::find_if(written, [](const fs::path& file) { return fs::exists(file); });
  if (found == written.end() || (fs::exists(config) && read_file(config).starts_with(kConfigTitle)))
    return;
  refuse("{}: the run would overwrite this file; choose another --out", found->string());
}

void refuse_differences(const fs::path& run, const Json& earlier, const Json& now) {
  // A folder that has no value for a setting was trained with this one.
  const nn::Architecture usual;
  const Json unstated{{"balance", "off"},
                      {"ensemble", 1},
                      {"optimiser", "adam"},
                      {"strand", "forward"},
                      {"shift", 0},
                      {"calibrate", "off"},
                      {"channels", usual.channels},
                      {"blocks", usual.blocks}};
  for (const auto& [key, value] : now.items()) {
    const Json before = earlier.value(key, unstated.value(key, Json()));
    if (before == value) continue;
    refuse("{}: holds folds trained with {} = {}, and this run has {}; choose another --out",
           run.string(), key, before.dump(), value.dump());
  }
}

Json fingerprint(const Study& study) {
  const Dataset& dataset = study.source->dataset;
  Json json = fingerprint_of(study.settings, study.learner());
  const Json first = json;
  for (const Learner& other : std::span(study.learners).subspan(1)) {
    for (const Json own = fingerprint_of(study.settings, other);
         const auto& [key, value] : own.items()) {
      if (value != first[key]) json[name_of(other.spec.model)][key] = value;
    }
  }
  json["records"] = dataset.records();
  json["classes"] = dataset.classes.size();
  json["commonest-class-share"] = static_cast<double>(std::ranges::max(class_sizes(dataset))) /
                                  static_cast<double>(dataset.records());
  json["data-hash"] = study.source->hash;
  return json;
}

std::vector<Json> finished_folds(const RunSettings& settings, const std::vector<Study>& studies) {
  for (const Study& study : studies) refuse_users_files(study, /*searches=*/false);
  if (fs::exists(settings.out / kSearchFile))
    refuse("{}: holds a search; choose another --out", settings.out.string());
  for (const Json& start : read_starts(settings.out)) refuse_other_run(start, settings, studies);
  std::vector<Json> results = read_results(settings.out);
  for (const Json& result : results) refuse_other_run(result, settings, studies);
  return results;
}

Json options_of(const RunSettings& settings) {
  Json options;
  for (const fs::path& input : settings.data)
    options["data"].push_back(input == "-" ? input : fs::absolute(input));
  options["model"] = names_in(settings.models);
  if (settings.reproduces) options["curve"] = names_in(settings.compared_curves);
  if (!settings.only_datasets.empty()) options["dataset"] = settings.only_datasets;
  options.update(without_auto(deciding_options(settings, settings.training)));
  if (settings.split == Split::given) options.erase("folds");
  if (!settings.genome.empty()) options["genome"] = fs::absolute(settings.genome);
  if (settings.encoding.k) options["k"] = *settings.encoding.k;
  if (settings.encoding.curve) options["curve"] = name_of(*settings.encoding.curve);
  if (settings.encoding.length) options["length"] = *settings.encoding.length;
  options["precision"] = name_of(settings.device.precision);
  options["deterministic"] = settings.device.deterministic;
  const Columns& columns = settings.columns;
  if (!columns.sequence.empty()) options["sequence-column"] = columns.sequence;
  if (!columns.label.empty()) options["label-column"] = columns.label;
  if (!columns.id.empty()) options["id-column"] = columns.id;
  return options;
}

Json options_of(std::span<const Study> studies) {
  Json shared;
  for (const Study& study : studies) {
    for (const Learner& learner : study.learners) {
      RunSettings settings = study.settings;
      settings.training = learner.training;
      const Json own = options_of(settings);
      if (shared.is_null()) shared = own;
      for (const Json all = shared; const auto& [key, value] : all.items()) {
        if (own.value(key, Json()) != value && key != "folds") shared.erase(key);
      }
      if (own.contains("folds")) shared["folds"] = own["folds"];
    }
  }
  return shared;
}

// JSON's numbers, strings and arrays are TOML's too.
std::string as_toml(const Json& options) {
  std::string text;
  for (const auto& [key, value] : options.items()) {
    if (value.is_null()) continue;
    text +=
        std::format("{} = {}\n", key, value.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  return text;
}

void write_config(const fs::path& run, const Json& options) {
  write_file(run / "config.toml", std::string(kConfigTitle) + as_toml(options), Existing::update);
}

}  // namespace hcnn

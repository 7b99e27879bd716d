#include "experiment/run_folder.hpp"

#include <algorithm>

#include "hcnn/base/names.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kConfigTitle =
    "# The settings of an hcnn run. hcnn-dist --config reads them.\n";

// The options that change results, by their names on the command line.
Json deciding_options(const RunSettings& settings) {
  return {{"recipe", name_of(settings.recipe)},
          {"split", name_of(settings.split)},
          {"folds", settings.folds},
          {"seed", settings.seed},
          {"epochs", settings.training.epochs},
          {"batch-size", settings.training.batch_size},
          {"lr", settings.training.learning_rate}};
}

std::vector<fs::path> folders_in(const std::vector<fs::path>& parents) {
  std::vector<fs::path> folders;
  std::error_code unreadable;
  for (const fs::path& parent : parents) {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, unreadable)) {
      if (entry.is_directory(unreadable)) folders.push_back(entry.path());
    }
  }
  std::ranges::sort(folders);
  return folders;
}

void refuse_users_files(const RunSettings& settings, const std::vector<Source>& sources) {
  const fs::path config = settings.out / "config.toml";
  if (fs::exists(config) && read_file(config).starts_with(kConfigTitle)) return;
  std::vector<fs::path> written{config, settings.out / "summary.json"};
  for (const Source& source : sources) {
    if (source.encoded_by_run()) written.push_back(source.file);
  }
  for (const fs::path& file : written) {
    if (fs::exists(file))
      refuse("{}: the run would overwrite this file; choose another --out", file.string());
  }
}

Json read_result(const fs::path& file) {
  Json result = Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  for (const char* key : {"format_version", "dataset", "model", "fold", "settings", "test"}) {
    if (!result.contains(key))
      refuse("{}: is damaged; remove it to train that fold again", file.string());
  }
  if (result["format_version"] != kRunFormatVersion) {
    refuse("{}: has format version {} and this program reads {}; upgrade hcnn", file.string(),
           result["format_version"].dump(), kRunFormatVersion);
  }
  return result;
}

void refuse_differences(const RunSettings& settings, const Json& earlier, const Json& now) {
  for (const auto& [key, value] : now.items()) {
    const Json before = earlier.value(key, Json());
    if (before == value) continue;
    refuse("{}: holds folds trained with {} = {}, and this run has {}; choose another --out",
           settings.out.string(), key, before.dump(), value.dump());
  }
}

}  // namespace

fs::path fold_folder(const RunSettings& settings, const Source& source, nn::Model model, int fold) {
  return settings.out / source.name / name_of(model) / std::format("fold-{}", fold);
}

Json fingerprint(const RunSettings& settings, const Source& source) {
  Json json = deciding_options(settings);
  json["k"] = source.dataset.encoding.k;
  json["curve"] = name_of(source.dataset.encoding.curve);
  json["length"] = source.dataset.encoding.length;
  json["records"] = source.dataset.records();
  json["data-hash"] = source.hash;
  return json;
}

std::vector<Json> finished_folds(const RunSettings& settings, const std::vector<Source>& sources) {
  refuse_users_files(settings, sources);
  std::vector<Json> results;
  for (const fs::path& folder : folders_in(folders_in(folders_in({settings.out})))) {
    if (!folder.filename().string().starts_with("fold-") || !fs::exists(folder / kResultFile))
      continue;
    const std::string name = folder.parent_path().parent_path().filename().string();
    const auto source = std::ranges::find(sources, name, &Source::name);
    if (source == sources.end()) {
      refuse("{}: holds a run on other data, {}; choose another --out", settings.out.string(),
             shown(name));
    }
    Json& result = results.emplace_back(read_result(folder / kResultFile));
    refuse_differences(settings, result["settings"], fingerprint(settings, *source));
  }
  return results;
}

void write_config(const RunSettings& settings) {
  Json options;
  for (const fs::path& input : settings.data)
    options["data"].push_back(input == "-" ? input : fs::absolute(input));
  for (const nn::Model model : settings.models) options["model"].push_back(name_of(model));
  options.update(deciding_options(settings));
  if (settings.encoding.k) options["k"] = *settings.encoding.k;
  if (settings.encoding.curve) options["curve"] = name_of(*settings.encoding.curve);
  if (settings.encoding.length) options["length"] = *settings.encoding.length;
  options["precision"] = name_of(settings.device.precision);
  options["deterministic"] = settings.device.deterministic;
  const Columns& columns = settings.columns;
  if (!columns.sequence.empty()) options["sequence-column"] = columns.sequence;
  if (!columns.label.empty()) options["label-column"] = columns.label;
  if (!columns.id.empty()) options["id-column"] = columns.id;

  // JSON's numbers, strings and arrays are TOML's too.
  std::string text(kConfigTitle);
  for (const auto& [key, value] : options.items()) {
    text +=
        std::format("{} = {}\n", key, value.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  write_file(settings.out / "config.toml", text);
}

}  // namespace hcnn

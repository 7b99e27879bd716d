#include "experiment/source.hpp"

#include <algorithm>

#include "hcnn/base/error.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/dataset/simulated.hpp"
#include "hcnn/io/text.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

// The files of a folder, but for hidden ones and notes.
std::vector<fs::path> data_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = lower_case(entry.path().filename().string());
    const bool is_note = name.starts_with('.') || name.starts_with("readme") ||
                         name.starts_with("licen") || name.ends_with(".md");
    if (entry.is_regular_file() && !is_note) files.push_back(entry.path());
  }
  if (files.empty())
    refuse("{}: holds no data; 'hcnn-preprocess fetch' downloads the paper's", folder.string());
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> inputs_of(const RunSettings& settings) {
  std::vector<fs::path> inputs;
  for (const fs::path& path : settings.data) {
    std::error_code unreadable;
    const auto files = settings.reproduces && fs::is_directory(path, unreadable)
                           ? data_files_in(path)
                           : std::vector{path};
    inputs.insert(inputs.end(), files.begin(), files.end());
  }
  if (settings.only_datasets.empty()) return inputs;
  std::vector<fs::path> chosen;
  for (const std::string& name : settings.only_datasets) {
    const auto found = std::ranges::find(inputs, lower_case(name), [](const fs::path& path) {
      return lower_case(dataset_name(path));
    });
    if (found == inputs.end())
      refuse("--data holds no dataset {}; name one of its files, without the extension",
             shown(name));
    chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace

nn::Images Source::images(const Windows& windows, const Encoding& encoding,
                          at::Device device) const {
  if (encoding == stored && !pixels.empty())
    return nn::resident_images(nn::image_view(pixels, encoding).to(device));
  const auto bases = [this, &windows, encoding](std::int64_t window) {
    return windows.bases(dataset.sequences, encoding, window);
  };
  return nn::encoded_images(windows.size(), bases, encoding, device);
}

void Source::blamed(const std::function<void()>& work) const {
  try {
    work();
  } catch (const InputError& error) {
    refuse("{}: {}", input.empty() ? name : input.string(), error.what());
  }
}

std::vector<Source> name_sources(const RunSettings& settings) {
  const std::vector<fs::path> inputs = inputs_of(settings);
  require_distinct_names(inputs);
  std::vector<Source> sources;
  sources.reserve(inputs.size());
  for (const fs::path& input : inputs)
    sources.push_back({.name = dataset_name(input), .input = input});
  if (sources.empty()) sources.push_back({.name = std::string(kSimulatedName)});
  for (Source& source : sources) {
    source.file = is_hdf5(source.input) ? source.input : settings.out / source.name / "dataset.h5";
  }
  return sources;
}

void read_input(Source& source, const RunSettings& settings) {
  if (!source.encoded_by_run()) {
    read_encoded(source, settings);
    return;
  }
  source.dataset =
      source.input.empty()
          ? simulated_dataset(settings.encoding)
          : collect_dataset({{{source.input}}, settings.columns, settings.genome},
                            {.encoding = settings.encoding,
                             .say = [](const std::string& text) { Progress(true).say(text); }});
  source.stored = source.dataset.encoding;
  source.hash = content_hash(source.dataset);
}

void read_encoded(Source& source, const RunSettings& settings) {
  Dataset& dataset = source.dataset = read_dataset(source.file);
  source.stored = dataset.encoding;
  dataset.encoding = settings.encoding.over(source.stored);
  validate(dataset.encoding);
  source.hash = content_hash(dataset);
  const bool wanted = std::ranges::any_of(settings.models, [&](nn::Model model) {
    return nn::encoding_for(model, dataset.encoding) == source.stored;
  });
  if (wanted && !source.encoded_by_run())
    source.pixels = read_images(source.file, dataset.sequences, source.stored);
}

void share(Source& source, const Node& node, Communicator& world) {
  Dataset& dataset = source.dataset;
  const auto as_json = [](const Encoding& e) { return Json{e.k, e.curve, e.length}; };
  const auto as_encoding = [](const Json& json) { return Encoding{json[0], json[1], json[2]}; };
  const Json facts = Json::parse(world.broadcast(json_text(
      {source.hash, dataset.classes, as_json(dataset.encoding), as_json(source.stored)})));
  together(world, [&] {
    if (node.leads() && source.hash != facts[0].get<std::string>())
      refuse("{}: is not the file that rank 0 has; give all nodes the same", source.file.string());
  });
  source.hash = facts[0];
  dataset.classes = facts[1];
  dataset.encoding = as_encoding(facts[2]);
  source.stored = as_encoding(facts[3]);
  for_each_array(dataset, kNewestDatasetFormat,
                 [&](const char* /*name*/, auto& array) { node.share(array); });
  node.share(source.pixels);
}

void require_folds(const Source& source, const RunSettings& settings,
                   const std::vector<int>& folds) {
  source.blamed([&] {
    const Folds dealt(source.dataset, settings.fold_rule());
    for (const int fold : folds) std::ignore = dealt.fold(fold);
  });
}

}  // namespace hcnn

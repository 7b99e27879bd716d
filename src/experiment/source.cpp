#include "experiment/source.hpp"

#include <algorithm>

#include "hcnn/base/error.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/dataset/simulated.hpp"
#include "hcnn/io/text.hpp"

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

std::vector<Pixel> Source::images(const Encoding& encoding) const {
  return encoding == stored ? read_images(file, dataset.sequences, stored)
                            : encode_all(dataset.sequences, encoding);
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
    std::ignore = source.images(source.stored);
    return;
  }
  source.dataset = source.input.empty()
                       ? simulated_dataset(settings.encoding)
                       : collect_dataset({&source.input, 1}, settings.columns, settings.encoding);
  source.stored = source.dataset.encoding;
  source.hash = content_hash(source.dataset);
}

void read_encoded(Source& source, const RunSettings& settings) {
  Dataset& dataset = source.dataset = read_dataset(source.file);
  source.stored = dataset.encoding;
  dataset.encoding = settings.encoding.over(source.stored);
  validate(dataset.encoding);
  for (std::int64_t record = 0; dataset.encoding.k > source.stored.k && record < dataset.records();
       ++record) {
    require_kmer({.name = std::string(dataset.names[record]),
                  .bases = std::string(dataset.sequences[record])},
                 dataset.encoding.k, [&] { return source.file.string(); });
  }
  source.hash = content_hash(dataset);
}

}  // namespace hcnn

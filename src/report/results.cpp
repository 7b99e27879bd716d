#include "hcnn/report/results.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "hcnn/base/error.hpp"
#include "hcnn/base/hash.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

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

std::string checksum_of(Json result) {
  result.erase("checksum");
  return Hasher().add(json_text(result)).hex();
}

std::vector<fs::path> job_folders(const fs::path& run) {
  return folders_in(folders_in(folders_in({run})));
}

std::vector<Json> read_records(const std::vector<fs::path>& folders, std::string_view kind,
                               const char* name) {
  std::vector<Json> records;
  for (const fs::path& folder : folders) {
    if (!folder.filename().string().starts_with(kind)) continue;
    try {
      if (fs::exists(folder / name)) records.push_back(read_record(folder / name));
    } catch (const InputError&) {
      if (fs::exists(folder / name)) throw;  // and was not just removed by a job that finished
    }
  }
  return records;
}

}  // namespace

Json read_record(const fs::path& file) {
  Json result = Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  if (result.contains("format_version") && result["format_version"] != kRunFormatVersion) {
    refuse("{}: has format version {} and this program reads {}; upgrade hcnn", file.string(),
           result["format_version"].dump(), kRunFormatVersion);
  }
  if (!result.contains("checksum") || result["checksum"] != checksum_of(result)) {
    refuse("{}: is damaged or was edited; remove it to train that fold again", file.string());
  }
  return result;
}

void write_record(const fs::path& file, const Json& record) {
  Json stamped{{"format_version", kRunFormatVersion}};
  stamped.update(record);
  stamped["checksum"] = checksum_of(stamped);
  write_file(file, json_text(stamped), Existing::update);
}

std::vector<Json> read_results(const fs::path& run, std::string_view kind) {
  return read_records(job_folders(run), kind, kResultFile);
}

std::vector<Json> read_starts(const fs::path& run) {
  const std::vector<fs::path> folds = job_folders(run);
  std::vector<Json> starts = read_records(folds, "fold-", kStartFile);
  for (const char* name : {kStartFile, kResultFile})
    std::ranges::move(read_records(folders_in(folds), "member-", name), std::back_inserter(starts));
  return starts;
}

std::vector<double> ModelResults::values(const std::string& pointer) const {
  std::vector<double> numbers(folds.size());
  std::ranges::transform(folds, numbers.begin(), [&](const Json& fold) {
    return number_in(fold.at(Json::json_pointer(pointer)));
  });
  return numbers;
}

double ModelResults::total(const std::string& pointer) const {
  const std::vector<double> numbers = values(pointer);
  return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

std::vector<ModelResults> group_results(const std::vector<Json>& results) {
  std::map<std::pair<std::string, std::string>, std::map<int, Json>> by_model;
  for (const Json& result : results) {
    by_model[{result.at("dataset").get<std::string>(), result.at("model").get<std::string>()}]
            [result.at("fold")] = result;
  }
  std::vector<ModelResults> groups;
  for (const auto& [names, folds] : by_model) {
    groups.push_back({names.first, names.second});
    for (const auto& [index, fold] : folds) groups.back().folds.push_back(fold);
  }
  return groups;
}

}  // namespace hcnn

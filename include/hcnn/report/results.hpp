// The results of folds, as a run folder keeps them, and their summary.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hcnn/metrics/interval.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

inline constexpr int kRunFormatVersion = 1;

// A fold is finished once it has this file.
inline constexpr const char* kResultFile = "result.json";

// Until then it has this one, with its settings.
inline constexpr const char* kStartFile = "started.json";

// JSON with a version and a checksum. Reading throws InputError for a damaged file.
void write_record(const std::filesystem::path& file, const Json& record);
Json read_record(const std::filesystem::path& file);

// Those of every finished fold of a run folder, or of every trial.
std::vector<Json> read_results(const std::filesystem::path& run, std::string_view kind = "fold-");

// The settings of the folds that are begun and not finished, and of all ensembles' members.
std::vector<Json> read_starts(const std::filesystem::path& run);

// The folds of one dataset and model, in order.
struct ModelResults {
  std::string dataset;
  std::string model;
  std::vector<Json> folds;

  // A number of each fold, by its JSON pointer. NaN where it is null.
  [[nodiscard]] std::vector<double> values(const std::string& pointer) const;
  [[nodiscard]] double total(const std::string& pointer) const;
  [[nodiscard]] Estimate test_score(const std::string& metric) const {
    return estimate(values("/test/" + metric));
  }
  [[nodiscard]] const Json& setting(const char* name) const {
    return folds.front().at("settings").at(name);
  }

  // The mean, since an SVM's differs from fold to fold.
  [[nodiscard]] std::int64_t parameters() const {
    return std::llround(estimate(values("/parameters")).mean);
  }
};

// By dataset, then by model. Of two results for one fold, the later counts.
std::vector<ModelResults> group_results(const std::vector<Json>& results);

// What a report draws of a fold's test set: the confusion matrix, ROC and precision-recall curves,
// and the calibration, for which `weights` may give each class's.
Json test_details(const std::vector<std::string>& classes, const Probabilities& probabilities,
                  std::span<const std::int32_t> labels, std::span<const float> weights = {});

}  // namespace hcnn

// The files of a run folder, and the rule that it holds the results of one set of settings.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment/source.hpp"
#include "hcnn/experiment/settings.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

inline constexpr int kRunFormatVersion = 1;

std::filesystem::path fold_folder(const RunSettings& settings, const Source& source,
                                  nn::Model model, int fold);

// All that a fold's result depends on. It is kept with the result.
Json fingerprint(const RunSettings& settings, const Source& source);

// A fold is finished once it has this file.
inline constexpr const char* kResultFile = "result.json";

// The results of the folds that are finished. Throws InputError if the folder holds another run's,
// or files of the user's that the run would overwrite.
std::vector<Json> finished_folds(const RunSettings& settings, const std::vector<Source>& sources);

// Writes config.toml, which --config reads back.
void write_config(const RunSettings& settings);

}  // namespace hcnn

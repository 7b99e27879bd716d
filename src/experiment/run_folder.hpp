// The files of a run folder, and the rule that it holds the results of one set of settings.
#pragma once

#include <filesystem>
#include <vector>

#include "experiment/study.hpp"
#include "hcnn/experiment/settings.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

std::filesystem::path fold_folder(const RunSettings& settings, const Study& study, int fold);

// All that a fold's result depends on. It is kept with the result.
Json fingerprint(const RunSettings& settings, const Study& study);

// The results of the folds that are finished. Throws InputError if the folder holds another run's,
// or files of the user's that the run would overwrite.
std::vector<Json> finished_folds(const RunSettings& settings, const std::vector<Study>& studies);

// Writes config.toml, which --config reads back.
void write_config(const RunSettings& settings);

}  // namespace hcnn

// The files of a run folder, and the rule that it holds the results of one set of settings.
#pragma once

#include <filesystem>
#include <vector>

#include "experiment/study.hpp"
#include "hcnn/experiment/settings.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

// All that a fold's result depends on. It is kept with the result.
Json fingerprint(const Study& study);

// Throws InputError if the folder has files of the user's that the run would overwrite.
void refuse_users_files(const Study& study, bool searches);

// Throws InputError, naming the first key of `now` that has another value in `earlier`.
void refuse_differences(const std::filesystem::path& run, const Json& earlier, const Json& now);

// The results of the folds that are finished. Throws InputError if the folder holds another run,
// finished or not, or files of the user's.
std::vector<Json> finished_folds(const RunSettings& settings, const std::vector<Study>& studies);

// The options that give these settings, by their names on the command line.
Json options_of(const RunSettings& settings);

// The same for the studies of one run, with what the recipe chose wherever that is one for all.
Json options_of(std::span<const Study> studies);

// As --config reads them.
std::string as_toml(const Json& options);

void write_config(const std::filesystem::path& run, const Json& options);

}  // namespace hcnn

// The options that every command of hcnn-dist has.
#pragma once

#include "commands.hpp"
#include "hcnn/experiment/settings.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

// `settings` holds the command's defaults, and is complete once the arguments are parsed.
void add_run_options(CLI::App& app, RunSettings& settings, Launch& launch);

// --data, --out and --curve, for a command that takes them as train does.
void add_data_options(CLI::App& app, RunSettings& settings);

// Changes settings as options of those names and values would. Throws InputError.
void apply_options(RunSettings& settings, const Json& values);

}  // namespace hcnn

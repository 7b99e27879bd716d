// Random search: trials on one fold, ranked on its validation records.
#pragma once

#include <functional>
#include <ostream>
#include <set>
#include <string>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/experiment/settings.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

struct SearchSettings {
  int trials = 20;
  std::filesystem::path space;  // empty for the default
  std::set<int> only_trials;
  bool only_aggregates = false;
  std::set<std::string> fixed;  // the options that the user gave, which are not searched
  // Changes settings as options of those names and values would. Throws InputError.
  std::function<void(RunSettings&, const Json&)> apply_options;
};

// Runs the trials that the run folder lacks. Unless only some were asked for, rank 0 then tests the
// winner and writes the reports, and their tables to `out`. Collective; throws GroupError.
void search(const RunSettings& settings, const SearchSettings& search, Communicator& world,
            std::ostream& out);

}  // namespace hcnn

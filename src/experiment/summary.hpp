// From the results of folds to summary.json and its table.
#pragma once

#include <string>
#include <vector>

#include "hcnn/report/json.hpp"

namespace hcnn {

Json summarise(const std::vector<Json>& fold_results);

std::string summary_table(const Json& summary);

}  // namespace hcnn

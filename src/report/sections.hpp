// The parts of report.html.
#pragma once

#include <span>
#include <string>

#include "hcnn/report/results.hpp"

namespace hcnn {

// The leakage figures and a comparison of the models, all of which are of one dataset.
std::string dataset_section(std::span<const ModelResults> models);

// Scores, charts, the confusion matrix and the folds of one model.
std::string model_section(const ModelResults& results);

}  // namespace hcnn

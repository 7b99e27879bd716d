// A study is one model, reading one dataset with one set of settings. Its folds are a run's jobs.
#pragma once

#include <string>
#include <vector>

#include "experiment/source.hpp"
#include "hcnn/nn/spec.hpp"

namespace hcnn {

struct Study {
  const Source* source;
  RunSettings settings;
  std::string name;  // the model's, and its curve's too where curves are compared
  nn::Spec spec;
  std::int64_t windows = 0;
};

// Throws InputError for a model that cannot serve a dataset.
std::vector<Study> plan_studies(const RunSettings& settings, const std::vector<Source>& sources);

// A guess at a fold's time, in no particular unit.
double fold_cost(const Study& study);

}  // namespace hcnn

// A study is one model or ensemble, reading one dataset with one set of settings. Its folds are a
// run's jobs.
#pragma once

#include <string>
#include <vector>

#include "experiment/source.hpp"
#include "hcnn/nn/spec.hpp"

namespace hcnn {

// A model, and how its recipe trains it.
struct Learner {
  nn::Spec spec;
  TrainChoice training;
  std::int64_t windows = 0;
};

struct Study {
  const Source* source;
  RunSettings settings;
  std::string name;               // its models', and its curve's too where curves are compared
  std::vector<Learner> learners;  // which an ensemble's members take in turn

  [[nodiscard]] const Learner& learner(int member = 0) const {
    return learners[member % learners.size()];
  }
};

// Throws InputError for a model that cannot serve a dataset.
std::vector<Study> plan_studies(const RunSettings& settings, const std::vector<Source>& sources);

// A guess at the time that a fold trains for, in no particular unit.
double fold_cost(const Learner& learner);

}  // namespace hcnn

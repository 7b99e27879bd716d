// summary.json, and the same in words and tables.
#pragma once

#include <string>
#include <vector>

#include "hcnn/report/results.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {

Json summarise(const std::vector<ModelResults>& results);

// Such as "both strands, shifts of up to 32 bases".
std::string describe_views(bool both_strands, int shift);

// Every score of every fold, with the leakage figures and the views in training as its note.
Table fold_table(const ModelResults& results);

// NaN where there is nothing to take a share of.
struct LeakageFigures {
  explicit LeakageFigures(const ModelResults& results);

  double overlap_fraction;
  double neighbour_accuracy;
  std::int64_t left_out;  // of a fold, on average
};

}  // namespace hcnn

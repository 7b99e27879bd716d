// Predicting and scoring the records of a file.
#pragma once

#include <ostream>

#include "hcnn/infer/predictor.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

// Writes a row for each record, and returns how many there were.
std::int64_t write_predictions(const Predictor& predictor, RecordReader& reader, std::ostream& out,
                               Progress& progress);

// Every record must be labelled with one of the model's classes.
Scores evaluate(const Predictor& predictor, RecordReader& reader, Progress& progress);

}  // namespace hcnn

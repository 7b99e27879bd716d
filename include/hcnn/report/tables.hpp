// Tables of predictions, for programs, and of scores, for people.
#pragma once

#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hcnn/metrics/scores.hpp"

namespace hcnn {

// Plain TSV: id, predicted, p_<class>... and, if `labelled`, label. Probabilities are written with
// the digits that read back as the same float, so that the table gives the reported scores.
class PredictionTable {
 public:
  PredictionTable(std::ostream& out, std::vector<std::string> classes, bool labelled);

  void add(std::string_view id, std::span<const float> probabilities, std::string_view label);

 private:
  std::ostream* out_;
  std::vector<std::string> classes_;
  bool labelled_;
};

using TextRow = std::vector<std::string>;

// The first row names the columns.
struct Table {
  std::string title;
  std::vector<TextRow> rows;
  std::string note;
};

// Columns are padded to one width: the first to the left and the others to the right.
std::string as_text(const Table& table);

// With two decimals, or "-" for NaN.
std::string per_cent(double fraction);

// `start`, followed by the metrics' names or by their values in per cent.
TextRow with_metric_names(TextRow start);
TextRow with_metrics(TextRow start, const Scores& scores);

// Such as "0:07" or "1:02:03".
std::string clock_time(double seconds);

}  // namespace hcnn

// Intervals from BED and narrowPeak files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hcnn/base/parallel.hpp"
#include "hcnn/io/line_reader.hpp"
#include "hcnn/io/record_reader.hpp"

namespace hcnn {

struct Interval {
  std::string chromosome;
  Range range;              // from 0, without its end
  std::int64_t centre = 0;  // a narrowPeak's summit, or else the middle
  bool reversed = false;
  std::string name;  // never empty
  std::string label;
  std::int64_t line = 0;
};

// Whether the first row that is no title is an interval. Unless intervals are `expected`, a table
// that has sequences beside its coordinates is not taken for BED.
bool holds_intervals(LineReader& lines, bool expected);

// All of them. Throws InputError for a bad line, or if there is none.
std::vector<Interval> read_intervals(LineReader& lines, const Columns& columns = {});

}  // namespace hcnn

// The mean of a figure over folds, and how sure it is.
#pragma once

#include <vector>

namespace hcnn {

struct Estimate {
  double mean = 0;       // NaN if there is no value
  double deviation = 0;  // the sample standard deviation, or 0 for one value
  double margin = 0;     // half of Student's 95% interval, or NaN for one value
};

// Values that are NaN are left out.
Estimate estimate(std::vector<double> values);

}  // namespace hcnn

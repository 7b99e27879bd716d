#include "hcnn/metrics/interval.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace hcnn {
namespace {

// The 97.5th percentile of Student's t: from a table, then by its series in 1 / degrees.
double student_t(int degrees) {
  constexpr std::array kFew{12.7062, 4.3027, 3.1824, 2.7764, 2.5706};
  if (degrees <= std::ssize(kFew)) return kFew[degrees - 1];
  const double x = 1.0 / degrees;
  return 1.959964 + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

}  // namespace

Estimate estimate(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {NAN, NAN, NAN};
  const auto count = static_cast<int>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (count == 1) return {mean, 0, NAN};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double deviation = std::sqrt(squares / (count - 1));
  return {mean, deviation, student_t(count - 1) * deviation / std::sqrt(count)};
}

}  // namespace hcnn

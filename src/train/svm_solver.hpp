// libsvm's C-SVC, with the kernel exp(-d^2).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hcnn {

struct SvmSolution {
  std::vector<std::int64_t> support;  // rows of the training set
  std::vector<float> coefficients;    // [support, classes, classes], as nn/svm.hpp has them
  std::vector<float> offsets;         // [classes, classes]
};

// `points` holds a row for each label.
SvmSolution solve_svm(std::span<const float> points, std::span<const std::int32_t> labels,
                      int classes, double cost, std::span<const float> class_weights = {});

}  // namespace hcnn

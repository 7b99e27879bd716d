#include "hcnn/kernels/dropout.hpp"

#include "hcnn/base/parallel.hpp"

namespace hcnn::kernels {

void drop_out(Cpu /*cpu*/, const Dropout& dropout, const float* input, float* output) {
  constexpr std::int64_t kGrain = 4096;
  const std::int64_t values = dropout.rows * dropout.units;
  parallel_parts(values, parts_for(values, kGrain), [&](int /*part*/, Range range) {
    for (std::int64_t i = range.begin; i < range.end; ++i) output[i] = input[i] * dropout.factor(i);
  });
}

}  // namespace hcnn::kernels

#include "hcnn/kernels/dropout.hpp"

#include "hcnn/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dropout.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

// In 32 bits and with no branch, so that the compiler makes vectors of it.
void drop_rows(const Dropout dropout, Range rows, const float* input, float* output) {
  const auto threshold = static_cast<std::uint32_t>(dropout.threshold());
  const float factor = dropout.kept_factor();
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const auto key = static_cast<std::uint32_t>(dropout.keys[row]);
    const std::int64_t first = row * dropout.units;
    for (int unit = 0; unit < static_cast<int>(dropout.units); ++unit) {
      const bool kept = dropout_draw<std::uint32_t>(key, unit, dropout.layer) >= threshold;
      output[first + unit] = input[first + unit] * (kept ? factor : 0);
    }
  }
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(drop_rows);

void drop_out(Cpu /*cpu*/, const Dropout& dropout, const float* input, float* output) {
  constexpr std::int64_t kGrain = 16384;
  parallel_parts(dropout.rows, parts_for(dropout.rows * dropout.units, kGrain),
                 [&](int /*part*/, Range rows) {
                   HWY_DYNAMIC_DISPATCH(drop_rows)(dropout, rows, input, output);
                 });
}

}  // namespace hcnn::kernels
#endif

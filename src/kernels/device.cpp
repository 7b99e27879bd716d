#include "hcnn/kernels/device.hpp"

#include <hwy/targets.h>

#include "hcnn/base/error.hpp"
#include "hcnn/base/process.hpp"

namespace hcnn::kernels {
namespace {

std::int64_t usable_targets() {
  const std::int64_t targets = hwy::SupportedTargets();
  hwy::GetChosenTarget().Update(targets);
  return targets & HWY_TARGETS;
}

}  // namespace

void limit_instruction_set() {
  const std::string limit = environment("HCNN_CPU");
  if (limit.empty()) return;
  if (limit != "avx2") refuse("HCNN_CPU is {}; set it to avx2, or unset it", shown(limit));
  hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits
  usable_targets();
}

std::string instruction_set() {
  const std::int64_t usable = usable_targets();
  return hwy::TargetName(usable & -usable);
}

}  // namespace hcnn::kernels

#include "hcnn/kernels/device.hpp"

#include <hwy/targets.h>

namespace hcnn::kernels {

std::string instruction_set() {
  const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);  // the lowest bit is the best
}

}  // namespace hcnn::kernels

#include "hcnn/train/group.hpp"

#include "hcnn/comm/nccl.hpp"
#include "hcnn/kernels/device.hpp"
#include "hcnn/nn/gpu.hpp"

namespace hcnn {

std::unique_ptr<Communicator> group_on(const nn::Device& device, std::unique_ptr<Communicator> host,
                                       double timeout_seconds) {
  if constexpr (kernels::kHasCuda) {
    if (device.where.is_cuda() && host->size() > 1)
      return nccl_communicator(std::move(host), nn::gpu_stream(), timeout_seconds);
  }
  return host;
}

}  // namespace hcnn

// gpu.hpp in a build without CUDA.
#include <stdexcept>

#include "hcnn/nn/gpu.hpp"

namespace hcnn::nn {
namespace {

constexpr const char* kReason = "this build has no CUDA; 'make build CUDA=1' makes one";

}  // namespace

std::string gpu_libraries() { return "not in this build"; }

GpuList list_gpus() { return {.why_none = kReason}; }

std::string start_gpu(int /*index*/, const DeviceOptions& /*options*/) {
  throw std::logic_error(kReason);
}

void* gpu_stream() { throw std::logic_error(kReason); }

std::function<void()> capture_graph(const std::function<void()>& /*work*/) {
  throw std::logic_error(kReason);
}

}  // namespace hcnn::nn

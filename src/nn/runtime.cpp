#include "hcnn/nn/runtime.hpp"

#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>
#include <hwy/base.h>
#include <torch/version.h>

#include <set>

#include "hcnn/base/names.hpp"
#include "hcnn/base/parallel.hpp"
#include "hcnn/comm/cores.hpp"
#include "hcnn/kernels/device.hpp"
#include "hcnn/kernels/memory.hpp"
#include "hcnn/nn/forms.hpp"
#include "hcnn/nn/gpu.hpp"

namespace hcnn::nn {
namespace {

class PooledAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(std::size_t bytes) override {
    void* const memory = kernels::take_memory(bytes);
    return {memory, memory, raw_deleter(), at::kCPU};
  }

  [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return kernels::return_memory; }

  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
};

void start_cpu(int threads) {
  kernels::limit_instruction_set();
  at::set_num_threads(threads);
  set_thread_count(threads);
  static PooledAllocator allocator;
  c10::SetCPUAllocator(&allocator, /*priority=*/1);
}

}  // namespace

std::string describe_build() {
  const GpuList gpus = list_gpus();
  return std::format(
      "LibTorch: {}\nHighway: {}.{}.{}\nCUDA: {}\nCPU: {}, {} threads\nGPUs: {}\n", TORCH_VERSION,
      HWY_MAJOR, HWY_MINOR, HWY_PATCH, gpu_libraries(), kernels::instruction_set(), thread_count(),
      gpus.uuids.empty() ? std::format("none ({})", gpus.why_none) : joined(gpus.uuids));
}

Runtime start_runtime(const DeviceOptions& options, Communicator& world) {
  start_cpu(options.threads.value_or(std::min(share_of_cores(world), thread_count())));
  GpuList found;
  together(world, [&] {
    if (options.wish != DeviceWish::cpu) found = list_gpus();
  });
  const auto views =
      gather_views(world, {.wish = options.wish, .gpus = found.uuids, .why_none = found.why_none});
  Runtime runtime;
  together(world, [&] {
    const Placement placement = place_ranks(views);
    if (placement.gpu.empty()) {
      runtime.description =
          std::format("CPU ({}, threads: {})", kernels::instruction_set(), thread_count());
      runtime.device.precision = Precision::fp32;
      if (kernels::kHasCuda && !found.why_none.empty())
        runtime.description += ", since " + found.why_none;
      return;
    }
    const int index = placement.index[world.rank()];
    runtime.description = std::format("GPU ({} x {}, {})",
                                      std::set(placement.gpu.begin(), placement.gpu.end()).size(),
                                      start_gpu(index, options), name_of(options.precision));
    runtime.device = {
        {c10::kCUDA, static_cast<c10::DeviceIndex>(index)}, options.precision, options.capture};
    runtime.gpu_of_rank = placement.gpu;
    check_kernels(runtime.device.where);
  });
  return runtime;
}

}  // namespace hcnn::nn

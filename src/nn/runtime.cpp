#include "hcnn/nn/runtime.hpp"

#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>

#include "hcnn/base/parallel.hpp"
#include "hcnn/kernels/memory.hpp"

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

}  // namespace

void start_runtime(int threads) {
  at::set_num_threads(threads);
  set_thread_count(threads);
  static PooledAllocator allocator;
  c10::SetCPUAllocator(&allocator, /*priority=*/1);
}

}  // namespace hcnn::nn

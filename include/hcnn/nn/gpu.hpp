// All that is asked of CUDA through LibTorch. Except for the first two, these need a GPU.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hcnn/nn/device_options.hpp"

namespace hcnn::nn {

struct GpuList {
  std::vector<std::string> uuids;
  std::string why_none;
};

GpuList list_gpus();
std::string gpu_libraries();

// Makes GPU `index` current, with one stream for all work of this thread, and returns its name.
std::string start_gpu(int index, const DeviceOptions& options);

// That stream, as a cudaStream_t.
void* gpu_stream();

// Records what `work` enqueues, without running it. Each call of the result runs it. `work` must
// not wait for the GPU, and must have run before, so that libraries have set themselves up.
std::function<void()> capture_graph(const std::function<void()>& work);

}  // namespace hcnn::nn

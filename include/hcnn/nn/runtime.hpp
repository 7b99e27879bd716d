// The process-wide switches of LibTorch and the allocator, all in one place.
#pragma once

namespace hcnn::nn {

// Call once, before the first tensor is made.
void start_runtime(int threads);

}  // namespace hcnn::nn

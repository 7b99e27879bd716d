// From tensors to the kernels of their device.
#pragma once

#include <ATen/core/Tensor.h>

#include "hcnn/kernels/device.hpp"
#include "hcnn/kernels/pool.hpp"
#include "hcnn/nn/gpu.hpp"
#include "hcnn/nn/ops.hpp"

namespace hcnn::nn {

// Calls launch(device), where `device` is the first argument of the kernels that serve `tensor`.
template <class Launch>
void on_device_of(const at::Tensor& tensor, const Launch& launch) {
  if constexpr (kernels::kHasCuda) {
    if (tensor.is_cuda()) {
      // LibTorch reuses a freed block only for later work on the same stream.
      std::vector<at::Tensor> workspaces;
      const auto allocate = [&](std::size_t bytes) {
        const auto size = static_cast<std::int64_t>(bytes);
        return workspaces.emplace_back(tensor.new_empty({size}, tensor.options().dtype(at::kByte)))
            .data_ptr();
      };
      launch(kernels::Cuda{gpu_stream(), allocate});
      return;
    }
  }
  launch(kernels::Cpu{});
}

// Null for an undefined tensor.
template <class T = float>
T* pointer_to(const at::Tensor& tensor) {
  return tensor.defined() ? tensor.data_ptr<T>() : nullptr;
}

inline int extent_of(const at::Tensor& tensor, int axis) {
  return static_cast<int>(tensor.size(axis));
}

inline kernels::PoolShape pool_shape(const at::Tensor& x, Extent size) {
  return {.batch = x.size(0),
          .height = extent_of(x, 1),
          .width = extent_of(x, 2),
          .channels = extent_of(x, 3),
          .pool_height = std::min(size.height, extent_of(x, 1)),
          .pool_width = std::min(size.width, extent_of(x, 2))};
}

// [batch, height, width, channels] as ATen's [batch, channels, height, width], and back. No copy.
inline at::Tensor channels_first(const at::Tensor& x) { return x.permute({0, 3, 1, 2}); }
inline at::Tensor channels_last(const at::Tensor& x) { return x.permute({0, 2, 3, 1}); }

}  // namespace hcnn::nn

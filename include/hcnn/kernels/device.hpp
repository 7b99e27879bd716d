// Where a kernel runs. Kernels are overloaded on this first argument, and take that device's
// pointers. Images are dense float32 arrays of [batch, height, width, channels].
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace hcnn::kernels {

struct Cpu {};

// Kernels that take this exist only if kHasCuda. They are enqueued and not waited for, so a CUDA
// graph can capture them.
struct Cuda {
  void* stream = nullptr;
  // Device memory that stays valid for work enqueued on `stream` during the kernel's call.
  std::function<void*(std::size_t bytes)> allocate;
};

inline constexpr bool kHasCuda = HCNN_HAS_CUDA;

// The instruction set that CPU kernels use on this machine, such as "AVX2".
std::string instruction_set();

// Holds the CPU kernels to AVX2 if the environment has HCNN_CPU=avx2. Call it before the first.
void limit_instruction_set();

}  // namespace hcnn::kernels

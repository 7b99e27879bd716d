// Where a kernel runs. Kernels are overloaded on this first argument, and take that device's
// pointers. Images are dense float32 arrays of [batch, height, width, channels].
#pragma once

#include <string>

namespace hcnn::kernels {

struct Cpu {};

// The instruction set that CPU kernels use on this machine, such as "AVX2".
std::string instruction_set();

}  // namespace hcnn::kernels

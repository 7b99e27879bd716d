// Setting a process up to compute: its threads, its allocator and its device.
#pragma once

#include <c10/core/Device.h>

#include <string>

#include "hcnn/nn/device_options.hpp"

namespace hcnn::nn {

// Where networks are put.
struct Device {
  c10::Device where = c10::kCPU;
  Precision precision = Precision::tf32;
  Capture capture = Capture::single;
};

struct Runtime {
  Device device;
  std::vector<std::string> gpu_of_rank;  // UUIDs; empty on the CPU
  std::string description;               // what was chosen, and why
};

// Lines on the libraries that compute, and the devices that they find.
std::string describe_build();

// Call once, before the first tensor is made. On a GPU it ends by holding the tuned kernels to
// their plain forms. Collective; throws GroupError.
Runtime start_runtime(const DeviceOptions& options, Communicator& world);

}  // namespace hcnn::nn

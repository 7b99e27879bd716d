// The machine's GPU, for the tests that need one.
#pragma once

#include <gtest/gtest.h>

#include "hcnn/kernels/device.hpp"
#include "hcnn/nn/gpu.hpp"
#include "hcnn/nn/runtime.hpp"

namespace hcnn::test {

// Runs each test on the CPU and on a GPU. The second is skipped where there is none.
class OnEachDevice : public testing::TestWithParam<c10::DeviceType> {
 protected:
  void SetUp() override {
    if (GetParam() == c10::kCPU) return;
    const nn::GpuList gpus = nn::list_gpus();
    if (gpus.uuids.empty()) GTEST_SKIP() << "no GPU: " << gpus.why_none;
    static const std::string started =
        nn::start_gpu(0, {.precision = nn::Precision::fp32, .deterministic = true});
  }

  static nn::Device device() { return {GetParam(), nn::Precision::fp32}; }
};

class OnGpu : public OnEachDevice {};

inline std::string device_name(const testing::TestParamInfo<c10::DeviceType>& info) {
  return c10::DeviceTypeName(info.param);
}

}  // namespace hcnn::test

#define HCNN_ON_EACH_DEVICE(suite) \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(c10::kCPU, c10::kCUDA), device_name)

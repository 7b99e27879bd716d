#include <ATen/Context.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/AutogradState.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAFunctions.h>
#include <c10/cuda/CUDAStream.h>

#include <cstdlib>
#include <format>

#include "hcnn/nn/gpu.hpp"

namespace hcnn::nn {
namespace {

cudaDeviceProp properties_of(int index) {
  cudaDeviceProp properties{};
  C10_CUDA_CHECK(cudaGetDeviceProperties(&properties, index));
  return properties;
}

void set_library_switches(const DeviceOptions& options) {
  at::Context& context = at::globalContext();
  context.setAllowTF32CuDNN(options.precision != Precision::fp32);
  context.setAllowTF32CuBLAS(options.precision != Precision::fp32);
  context.setDeterministicCuDNN(options.deterministic);
  context.setDeterministicAlgorithms(options.deterministic, /*warn_only=*/false);
  context.setDeterministicFillUninitializedMemory(false);
  if (options.deterministic) {
    setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8", /*overwrite=*/0);
    setenv("NCCL_ALGO", "Ring", /*overwrite=*/0);
  }
}

}  // namespace

std::string gpu_libraries() {
  return std::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

GpuList list_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    return {.why_none = std::format(
                "CUDA says: {}",
                cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status))};
  }
  GpuList list;
  for (int index = 0; index < count; ++index) {
    const cudaUUID_t uuid = properties_of(index).uuid;
    std::string& text = list.uuids.emplace_back();
    for (const char byte : uuid.bytes)
      text += std::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return list;
}

std::string start_gpu(int index, const DeviceOptions& options) {
  set_library_switches(options);
  at::globalContext().lazyInitDevice(at::kCUDA);
  const auto device = static_cast<c10::DeviceIndex>(index);
  c10::cuda::set_device(device);
  C10_CUDA_CHECK(cudaSetDevice(index));  // which also makes the context that NCCL will use
  // The default stream cannot be captured.
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool(/*isHighPriority=*/false, device));
  // Backward then runs on this thread, as the capture and the communicator expect.
  c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  return properties_of(index).name;
}

void* gpu_stream() { return c10::cuda::getCurrentCUDAStream().stream(); }

std::function<void()> capture_graph(const std::function<void()>& work) {
  // A graph has a memory pool of its own, so what the warm-up and earlier graphs held is freed.
  c10::cuda::getCurrentCUDAStream().synchronize();
  c10::cuda::CUDACachingAllocator::emptyCache();
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  // NCCL's threads make CUDA calls that the default mode would forbid.
  graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
  work();
  graph->capture_end();
  return [graph] { graph->replay(); };
}

}  // namespace hcnn::nn

// The kernels of grid/, launched on a GPU.
#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include "kernels/grid/norm.hpp"
#include "kernels/grid/pointwise.hpp"
#include "kernels/grid/sparse_conv.hpp"

namespace hcnn::kernels {
namespace {

struct Block {
  std::int64_t index;

  // Kernels compile for both sides, so this must too, though only its device side is ever called.
  template <class Work>
  __host__ __device__ void each([[maybe_unused]] const Work& work) const {
#ifdef __CUDA_ARCH__
    work(static_cast<int>(threadIdx.x));
    __syncthreads();
#endif
  }
};

template <class Kernel>
__global__ void __launch_bounds__(grid::kThreads)
    hcnn_kernel(const __grid_constant__ Kernel kernel) {
  __shared__ typename Kernel::Shared shared;
  kernel.run(Block{blockIdx.x}, shared);
}

struct Gpu {
  const Cuda& cuda;

  template <class Kernel>
  void launch(std::int64_t blocks, const Kernel& kernel) const {
    hcnn_kernel<<<static_cast<unsigned>(blocks), grid::kThreads, 0,
                  static_cast<cudaStream_t>(cuda.stream)>>>(kernel);
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) {
      throw std::runtime_error(std::string("a CUDA kernel did not start: ") +
                               cudaGetErrorString(status));
    }
  }

  template <class T>
  T* workspace(std::int64_t count) const {
    return static_cast<T*>(cuda.allocate(count * sizeof(T)));
  }
};

}  // namespace

void gather(const Cuda& cuda, const ConvShape& shape, const Pixel* image, const float* weights,
            float* output) {
  grid::gather(Gpu{cuda}, shape, image, weights, output);
}

void scatter(const Cuda& cuda, const ConvShape& shape, const Pixel* image,
             const float* output_gradient, float* weight_gradient) {
  grid::scatter(Gpu{cuda}, shape, image, output_gradient, weight_gradient);
}

void norm_sums(const Cuda& cuda, const Norm& norm, const NormForward& pass) {
  grid::norm_sums(Gpu{cuda}, norm, pass);
}

void norm_apply(const Cuda& cuda, const Norm& norm, const NormForward& pass) {
  grid::norm_apply(Gpu{cuda}, norm, pass);
}

void norm_gradient_sums(const Cuda& cuda, const Norm& norm, const NormBackward& pass) {
  grid::norm_gradient_sums(Gpu{cuda}, norm, pass);
}

void norm_gradient_apply(const Cuda& cuda, const Norm& norm, const NormBackward& pass) {
  grid::norm_gradient_apply(Gpu{cuda}, norm, pass);
}

void pool(const Cuda& cuda, const PoolShape& shape, const float* input, float* output) {
  grid::pool(Gpu{cuda}, shape, input, output);
}

void pool_gradient(const Cuda& cuda, const PoolShape& shape, const float* output_gradient,
                   float* input_gradient) {
  grid::pool_gradient(Gpu{cuda}, shape, output_gradient, input_gradient);
}

void drop_out(const Cuda& cuda, const Dropout& dropout, const float* input, float* output) {
  grid::drop_out(Gpu{cuda}, dropout, input, output);
}

}  // namespace hcnn::kernels

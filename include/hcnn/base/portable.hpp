// Small helpers that compile for the host and for a CUDA device.
#pragma once

#ifdef __CUDACC__
#define HCNN_HOST_DEVICE __host__ __device__
#else
#define HCNN_HOST_DEVICE
#endif

namespace hcnn {

template <class A, class B>
HCNN_HOST_DEVICE constexpr auto divide_up(A count, B size) {
  return (count + size - 1) / size;
}

}  // namespace hcnn

#include "hcnn/nn/runtime.hpp"

#include <ATen/Parallel.h>
#include <malloc.h>

#include <climits>

#include "hcnn/base/parallel.hpp"

namespace hcnn::nn {

void start_runtime(int threads) {
  at::set_num_threads(threads);
  set_thread_count(threads);
  // A step frees and allocates the same large blocks. Handed back to the system, they would be
  // faulted in again page by page.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

}  // namespace hcnn::nn

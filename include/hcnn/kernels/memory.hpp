// Memory for tensors and for kernels' scratch space.
//
// A training step asks for the same large blocks as the one before. They are kept for reuse, in
// huge pages, and never handed back: the system would fault them in again page by page.
#pragma once

#include <cstddef>

namespace hcnn::kernels {

// Aligned to a cache line. Throws std::bad_alloc. Any thread may call either.
void* take_memory(std::size_t bytes);
void return_memory(void* memory);

}  // namespace hcnn::kernels

#include "hcnn/kernels/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <mutex>
#include <new>
#include <thread>

#include "hcnn/base/portable.hpp"

namespace hcnn::kernels {
namespace {

constexpr std::size_t kLine = 64;
constexpr std::size_t kSmallestKept = std::size_t{1} << 16;
constexpr std::size_t kSlab = std::size_t{1} << 28;

// Precedes each block, and counts in its size.
struct alignas(kLine) Header {
  std::size_t size;
  std::thread::id owner;
};

// A block serves only the thread that first took it. Another would have to fetch each line from the
// owner's cache, which across a processor's dies is slower than from memory.
class Pool {
 public:
  Header* take(std::size_t size) {
    const std::scoped_lock lock(guard_);
    const std::thread::id taker = std::this_thread::get_id();
    auto& idle = idle_[taker];
    const auto fitting = idle.lower_bound(size);
    if (fitting != idle.end() && fitting->first <= 4 * size) return idle.extract(fitting).mapped();
    if (size > room_) {
      // Pages that are never touched cost nothing.
      const std::size_t slab_size = std::max(size, kSlab);
      void* const slab =
          mmap(nullptr, slab_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (slab == MAP_FAILED) throw std::bad_alloc();
      madvise(slab, slab_size, MADV_HUGEPAGE);
      next_ = static_cast<std::byte*>(slab);
      room_ = slab_size;
    }
    auto* const block = new (next_) Header{size, taker};
    next_ += size;
    room_ -= size;
    return block;
  }

  // It goes before its equals, to be taken again while it is still in cache.
  void keep(Header* block) {
    const std::scoped_lock lock(guard_);
    auto& idle = idle_[block->owner];
    idle.emplace_hint(idle.lower_bound(block->size), block->size, block);
  }

 private:
  std::mutex guard_;
  std::map<std::thread::id, std::multimap<std::size_t, Header*>> idle_;
  std::byte* next_ = nullptr;
  std::size_t room_ = 0;
};

// Never destroyed, since LibTorch frees tensors as the process ends.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

}  // namespace

void* take_memory(std::size_t bytes) {
  const std::size_t size = (divide_up(bytes, kLine) + 1) * kLine;
  if (size >= kSmallestKept) {
    // Sizes are rounded up by an eighth at most, so that a slightly larger batch reuses the block.
    const std::size_t grain = std::bit_floor(size) / 8;
    return pool().take(divide_up(size, grain) * grain + kLine) + 1;
  }
  auto* const block = static_cast<Header*>(std::aligned_alloc(kLine, size));
  if (block == nullptr) throw std::bad_alloc();
  block->size = size;
  return block + 1;
}

void return_memory(void* memory) {
  Header* const block = static_cast<Header*>(memory) - 1;
  if (block->size >= kSmallestKept) {
    pool().keep(block);
  } else {
    std::free(block);
  }
}

}  // namespace hcnn::kernels

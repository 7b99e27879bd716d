// The memory is a file with no name. Unlike an MPI window it is not bound by the size of /dev/shm,
// and the system frees it however the ranks end.
#include "hcnn/comm/node.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "hcnn/base/descriptor.hpp"
#include "hcnn/base/process.hpp"

namespace hcnn {
namespace {

void require(bool done) {
  if (!done)
    throw std::system_error(errno, std::generic_category(), "cannot share the data in memory");
}

// Pages go back to the system as they are copied, so that the data is never held twice.
void move_into(const Descriptor& file, std::span<std::byte> bytes) {
  constexpr std::size_t kPiece = std::size_t{1} << 24;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  while (!bytes.empty()) {
    const ssize_t written = write(file.number(), bytes.data(), std::min(kPiece, bytes.size()));
    require(written > 0);
    void* start = bytes.data();
    auto size = static_cast<std::size_t>(written);
    if (std::align(page, page, start, size) != nullptr)
      madvise(start, size / page * page, MADV_DONTNEED);
    bytes = bytes.subspan(written);
  }
}

}  // namespace

Node::Node(Communicator& world) : world_(&world) {
  const std::vector<std::string> spaces = world.gather(process_space());
  const std::string& mine = spaces[world.rank()];
  leader_ = static_cast<int>(std::ranges::find(spaces, mine) - spaces.begin());
  alone_ = std::ranges::count(spaces, mine) == 1;
}

Node::Mapping Node::map(std::span<std::byte> bytes) const {
  Descriptor made;
  std::string path;
  together(*world_, [&] {
    if (alone_ || !leads() || bytes.empty()) return;
    made = Descriptor(memfd_create("hcnn-data", MFD_CLOEXEC));
    require(made.is_open());
    move_into(made, bytes);
    path = std::format("/proc/{}/fd/{}", getpid(), made.number());
  });
  path = world_->gather(path)[leader_];
  Mapping mapping;
  together(*world_, [&] {
    if (path.empty()) return;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    require(file.is_open());
    const auto size = static_cast<std::size_t>(lseek(file.number(), 0, SEEK_END));
    void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
    require(start != MAP_FAILED);
    mapping = {std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); }), size};
  });
  return mapping;
}

}  // namespace hcnn

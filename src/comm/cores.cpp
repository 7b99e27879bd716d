#include "hcnn/comm/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace hcnn {
namespace {

struct Seat {
  std::array<char, 256> host{};
  cpu_set_t cores{};
};

}  // namespace

int share_of_cores(Communicator& world) {
  Seat mine;
  gethostname(mine.host.data(), mine.host.size() - 1);
  sched_getaffinity(0, sizeof mine.cores, &mine.cores);
  int sharers = 0;
  for (const std::string& bytes :
       world.gather({reinterpret_cast<const char*>(&mine), sizeof mine})) {
    Seat other;
    std::memcpy(&other, bytes.data(), sizeof other);
    CPU_AND(&other.cores, &other.cores, &mine.cores);
    if (other.host == mine.host && CPU_COUNT(&other.cores) > 0) ++sharers;
  }
  return std::max(1, CPU_COUNT(&mine.cores) / std::max(1, sharers));
}

}  // namespace hcnn

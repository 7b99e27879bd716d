#include "hcnn/comm/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace hcnn {
std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

int share_of_cores(Communicator& world) {
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  const auto hosts = world.gather(host_name());
  const auto masks = world.gather({reinterpret_cast<const char*>(&mine), sizeof mine});
  int sharers = 0;
  for (int rank = 0; rank < world.size(); ++rank) {
    cpu_set_t common{};
    std::memcpy(&common, masks[rank].data(), sizeof common);
    CPU_AND(&common, &common, &mine);
    if (hosts[rank] == hosts[world.rank()] && CPU_COUNT(&common) > 0) ++sharers;
  }
  return std::max(1, CPU_COUNT(&mine) / std::max(1, sharers));
}

}  // namespace hcnn

#include "hcnn/comm/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstring>

#include "hcnn/base/process.hpp"

namespace hcnn {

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

// Which GPU each rank takes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hcnn/comm/communicator.hpp"

namespace hcnn {

enum class DeviceWish : std::uint8_t { automatic, cpu, cuda };
constexpr auto names_of(DeviceWish /*tag*/) { return std::array{"auto", "cpu", "cuda"}; }

// What one rank asks for and sees.
struct GpuView {
  DeviceWish wish = DeviceWish::automatic;
  std::string host;
  std::vector<std::string> gpus;  // UUIDs, in the rank's own numbering
  std::string why_none;
};

struct Placement {
  std::vector<int> index;        // each rank's GPU in its own numbering; empty on the CPU
  std::vector<std::string> gpu;  // and that GPU's UUID
};

// Every rank's view. Collective.
std::vector<GpuView> gather_views(Communicator& world, const GpuView& mine);

// Each rank in turn takes the least used of the GPUs that it sees, which is the one of its
// node-local rank where all see the same. Throws InputError if a GPU is asked for and missing, or
// if some ranks would use a GPU and others not.
Placement place_ranks(const std::vector<GpuView>& views);

}  // namespace hcnn

#include "hcnn/comm/placement.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "hcnn/base/names.hpp"
#include "hcnn/base/process.hpp"

namespace hcnn {
namespace {

bool takes_gpu(const GpuView& view) { return view.wish != DeviceWish::cpu && !view.gpus.empty(); }

std::string account_of(const GpuView& view) {
  return view.wish == DeviceWish::cpu ? "was given --device cpu"
                                      : std::format("has no GPU ({})", view.why_none);
}

}  // namespace

std::vector<GpuView> gather_views(Communicator& world, const GpuView& mine) {
  const auto wishes = world.gather(name_of(mine.wish));
  const auto hosts = world.gather(host_name());
  const auto gpus = world.gather(joined(mine.gpus, " "));
  const auto reasons = world.gather(mine.why_none);
  std::vector<GpuView> views;
  for (int rank = 0; rank < world.size(); ++rank) {
    GpuView& view = views.emplace_back(
        GpuView{from_name<DeviceWish>(wishes[rank]), hosts[rank], {}, reasons[rank]});
    std::istringstream words(gpus[rank]);
    for (std::string gpu; words >> gpu;) view.gpus.push_back(gpu);
  }
  return views;
}

Placement place_ranks(const std::vector<GpuView>& views) {
  const auto with = std::ranges::find_if(views, takes_gpu);
  for (std::size_t rank = 0; rank < views.size(); ++rank) {
    const GpuView& view = views[rank];
    if (takes_gpu(view)) continue;
    const std::string who =
        views.size() == 1 ? view.host : std::format("rank {} on {}", rank, view.host);
    if (with != views.end()) {
      refuse(
          "rank {} on {} would use a GPU, but {} {}; give every rank a GPU, or all of them "
          "--device cpu",
          with - views.begin(), with->host, who, account_of(view));
    }
    if (view.wish == DeviceWish::cuda)
      refuse("--device cuda was given, but {} {}; use --device cpu", who, account_of(view));
  }
  if (with == views.end()) return {};

  Placement placement;
  std::map<std::string, int> users;
  for (const GpuView& view : views) {
    const auto gpu = std::ranges::min_element(view.gpus, {},
                                              [&](const std::string& uuid) { return users[uuid]; });
    ++users[*gpu];
    placement.index.push_back(static_cast<int>(gpu - view.gpus.begin()));
    placement.gpu.push_back(*gpu);
  }
  return placement;
}

}  // namespace hcnn

#include "experiment/workplace.hpp"

#include "hcnn/base/stop.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/report/results.hpp"

namespace hcnn {

namespace fs = std::filesystem;

Workplace::Workplace(fs::path folder, Json heading, double checkpoint_seconds, Communicator& group)
    : folder_(std::move(folder)), heading_(std::move(heading)) {
  const bool stops = std::ranges::count(group.gather(stop_requested() ? "y" : ""), "y") > 0;
  std::string obstacle = stops ? kNotBegun : "";
  if (!stops && group.rank() == 0) obstacle = take();
  obstacle = group.broadcast(obstacle);
  if (!obstacle.empty()) throw Stopped(obstacle);
  checkpoints_ = {folder_, json_text(heading_), checkpoint_seconds, [this] { owner_->require(); }};
}

const fs::path& Workplace::folder() const {
  owner_->require();
  return folder_;
}

Json Workplace::finish(const Json& findings) {
  Json result = heading_;
  result.update(findings);
  write_record(folder() / kResultFile, result);
  tidy();
  return result;
}

void Workplace::abandon() const {
  fs::remove(folder() / kStartFile);
  checkpoints_.remove();
}

std::string Workplace::take() {
  try {
    owner_ = std::make_unique<Ownership>(folder_);
  } catch (const FolderTaken& taken) {
    return taken.what();
  } catch (const Stopped&) {
    return kNotBegun;
  }
  if (fs::exists(folder_ / kResultFile)) {
    tidy();
    return "another job has finished it";
  }
  remove_temporaries(folder_, /*of_anyone=*/true);
  write_record(folder_ / kStartFile, heading_);
  return "";
}

void Workplace::tidy() {
  Checkpoints{folder_}.remove();
  fs::remove(folder_ / kStartFile);
  owner_->remove_files();
}

}  // namespace hcnn

#include "hcnn/experiment/owner.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <condition_variable>
#include <format>
#include <fstream>

#include "experiment/slurm.hpp"
#include "hcnn/base/process.hpp"
#include "hcnn/base/stop.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;
using Seconds = Ownership::Seconds;

constexpr int kTouchesInLease = 30;

struct Owner {
  int format_version = 1;
  std::string host;
  std::string space;
  int process = 0;
  std::string start;
  std::uint64_t inode = 0;  // of its file, which a copy of the folder does not have
  SlurmJob slurm;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Owner, format_version, host, space, process, start, inode, slurm)

fs::path owner_file(const fs::path& folder, int number) {
  return folder / std::format("owner-{}.json", number);
}

// All zero for a file that is gone. It is opened, since only that makes NFS ask its server.
struct stat fresh_status(const fs::path& file) {
  struct stat status{};
  fstat(Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC)).number(), &status);
  return status;
}

bool touched_within(const fs::path& file, Seconds lease) {
  const auto touch_time = [&] {
    const timespec time = fresh_status(file).st_mtim;
    return std::pair(time.tv_sec, time.tv_nsec);
  };
  const auto first = touch_time();
  for (int look = 0; look < 4 * kTouchesInLease; ++look) {
    std::this_thread::sleep_for(lease / (4 * kTouchesInLease));
    if (stop_requested()) throw Stopped(kNotBegun);
    if (const auto now = touch_time(); now != first) return now.first != 0;
  }
  return false;
}

// Returns if the owner of `file` has gone, and else throws FolderTaken.
void require_gone(const fs::path& file, Seconds lease) {
  constexpr std::time_t kBeyondClockErrors = std::time_t{24} * 3600;
  const struct stat status = fresh_status(file);
  if (status.st_mtime == 0) return;  // it let go
  Owner owner;
  try {
    Json::parse(std::ifstream(file)).get_to(owner);
  } catch (const Json::exception&) {
    owner = {};  // not written yet, or never
  }
  if (owner.space == process_space()) {
    const std::optional<std::string> start = process_start(owner.process);
    if (!start || (!start->empty() && *start != owner.start) || status.st_ino != owner.inode)
      return;
  } else if (status.st_mtime < std::time(nullptr) - kBeyondClockErrors || has_ended(owner.slurm) ||
             !touched_within(file, owner.host.empty() ? lease / 6 : lease)) {
    return;
  }
  throw FolderTaken(
      std::format("process {} on {}{} is working on it", owner.process, owner.host,
                  owner.slurm.id > 0 ? std::format(" (SLURM job {})", owner.slurm.id) : ""));
}

}  // namespace

Ownership::Ownership(fs::path folder, Seconds lease) : folder_(std::move(folder)) {
  while (fs::exists(owner_file(folder_, number_ + 1))) ++number_;
  for (;; ++number_) {
    file_ = create_exclusively(owner_file(folder_, number_));
    if (file_.is_open()) break;
    require_gone(owner_file(folder_, number_), lease);
  }
  const fs::path path = owner_file(folder_, number_);
  const std::string text = json_text(Owner{.host = host_name(),
                                           .space = process_space(),
                                           .process = getpid(),
                                           .start = process_start(getpid()).value_or(""),
                                           .inode = fresh_status(path).st_ino,
                                           .slurm = this_slurm_job()});
  if (write(file_.number(), text.data(), text.size()) != std::ssize(text) ||
      fsync(file_.number()) != 0) {
    const int error = errno;
    let_go();
    fail_to_write(path, error);
  }
  toucher_ = std::jthread([this, lease](const std::stop_token& done) {
    std::mutex guard;
    std::unique_lock lock(guard);
    std::condition_variable_any woken;
    while (
        !woken.wait_for(lock, done, lease / kTouchesInLease, [&] { return done.stop_requested(); }))
      futimens(file_.number(), nullptr);
  });
}

Ownership::~Ownership() { let_go(); }

// A time of zero marks the file, and needs no room on a full disk.
void Ownership::let_go() {
  toucher_ = {};
  constexpr std::array<timespec, 2> kZero{};
  futimens(file_.number(), kZero.data());
  file_ = Descriptor();
}

void Ownership::require() const {
  if (fs::exists(owner_file(folder_, number_)) && !fs::exists(owner_file(folder_, number_ + 1)))
    return;
  throw std::runtime_error(std::format(
      "{}: another job has taken this folder over, or it was removed", folder_.string()));
}

void Ownership::remove_files() {
  let_go();
  for (int number = number_; number >= 0; --number) fs::remove(owner_file(folder_, number));
}

}  // namespace hcnn

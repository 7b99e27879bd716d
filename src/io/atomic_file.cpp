#include "hcnn/io/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <system_error>

#include "hcnn/base/error.hpp"
#include "hcnn/base/process.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

// A temporary file is named .hcnn-SPACE-PROCESS-RANDOM.part.
constexpr std::string_view kTemporaryStart = ".hcnn-";
constexpr std::string_view kTemporaryEnd = ".part";

// Holds no descriptor, with errno set, on any failure.
Descriptor create_new(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open() && errno == ENOENT && error) errno = error.value();
  return file;
}

// A new, empty file beside `target`, removed at the end unless it has been renamed.
class Temporary {
 public:
  explicit Temporary(const fs::path& target)
      : path_(target.parent_path() / std::format("{}{}-{}-{:08x}{}", kTemporaryStart,
                                                 process_space(), getpid(), std::random_device()(),
                                                 kTemporaryEnd)),
        file_(create_new(path_)) {
    if (!file_.is_open()) fail_to_write(target, errno);
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() { unlink(path_.c_str()); }

  [[nodiscard]] const fs::path& path() const { return path_; }

  void become(const fs::path& target) {
    if (fsync(file_.number()) != 0 || rename(path_.c_str(), target.c_str()) != 0)
      fail_to_write(target, errno);
    // So that a power cut keeps files in the order of their writing. Not every file system can.
    fsync(Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).number());
  }

 private:
  fs::path path_;
  Descriptor file_;
};

bool same_contents(const fs::path& one, const fs::path& other) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  return fs::file_size(one) == fs::file_size(other) &&
         std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

void write_through(std::ostream& stream, const fs::path& path,
                   const std::function<void(std::ostream&)>& write) {
  write(stream);
  if (!stream.flush()) fail_to_write(path, errno);
}

}  // namespace

void fail_to_write(const fs::path& path, int error) {
  constexpr std::array kOfThePath{EACCES, EISDIR,  ELOOP, ENAMETOOLONG,
                                  ENOENT, ENOTDIR, EPERM, EROFS};
  if (std::ranges::count(kOfThePath, error) > 0)
    refuse("{}: cannot be written ({}); choose another place", path.string(), std::strerror(error));
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

Descriptor create_exclusively(const fs::path& path) {
  Descriptor file = create_new(path);
  if (!file.is_open() && errno != EEXIST) fail_to_write(path, errno);
  return file;
}

void remove_temporaries(const fs::path& folder, bool of_anyone) {
  const std::string of_this_machine = std::format("{}{}-", kTemporaryStart, process_space());
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kTemporaryStart) || !name.ends_with(kTemporaryEnd)) continue;
    if (of_anyone ||
        (name.starts_with(of_this_machine) &&
         !process_start(static_cast<int>(std::strtol(&name[of_this_machine.size()], nullptr, 10)))))
      fs::remove(entry.path(), gone);
  }
}

void create_atomically(const fs::path& path, Existing existing,
                       const std::function<void(const fs::path&)>& write) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (error || (fs::exists(target) && !fs::is_regular_file(target))) {
    refuse("{}: cannot be written ({}); name a file", path.string(),
           error ? error.message() : "it is a folder or a device");
  }
  Temporary temporary(target);
  write(temporary.path());
  if (existing == Existing::keep && fs::exists(target) && !fs::is_empty(target) &&
      !same_contents(target, temporary.path())) {
    refuse("{}: exists with other contents; choose another name, or replace it with --force",
           path.string());
  }
  if (existing == Existing::update && fs::exists(target) && same_contents(target, temporary.path()))
    return;
  temporary.become(target);
}

void write_stream(const fs::path& path, Existing existing,
                  const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& file) {
    std::ofstream stream(file, std::ios::binary);
    write_through(stream, path, write);
  };
  std::error_code unreadable;
  if (path == "-" || path == "/dev/stdout") {
    write_through(std::cout, "standard output", write);
  } else if (fs::is_other(path, unreadable)) {
    write_to(path);
  } else {
    create_atomically(path, existing, write_to);
  }
}

void write_file(const fs::path& path, std::string_view contents, Existing existing) {
  write_stream(path, existing, [&](std::ostream& stream) { stream << contents; });
}

}  // namespace hcnn

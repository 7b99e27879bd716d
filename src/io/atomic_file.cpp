#include "hcnn/io/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <system_error>

#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

// A new, empty file beside `target`, removed at the end unless it has been renamed.
class Temporary {
 public:
  explicit Temporary(const fs::path& target)
      : path_(target.parent_path() / std::format(".hcnn-{:08x}.part", std::random_device()())) {
    std::error_code error;
    fs::create_directories(target.parent_path(), error);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      refuse("{}: cannot be written ({}); choose another place", target.string(),
             error ? error.message() : std::strerror(errno));
    }
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

  void become(const fs::path& target) {
    if (fsync(descriptor_) != 0 || rename(path_.c_str(), target.c_str()) != 0)
      fail_to_write(target);
  }

 private:
  fs::path path_;
  int descriptor_ = -1;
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
  if (!stream.flush()) fail_to_write(path);
}

}  // namespace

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

void write_file(const fs::path& path, std::string_view contents) {
  write_stream(path, Existing::replace, [&](std::ostream& stream) { stream << contents; });
}

}  // namespace hcnn

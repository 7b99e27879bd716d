#include "hcnn/base/process.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <fstream>
#include <sstream>

#include "hcnn/base/hash.hpp"

namespace hcnn {
namespace {

std::string first_line(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string process_space() {
  Hasher hasher;
  hasher.add(host_name()).add(first_line("/proc/sys/kernel/random/boot_id"));
  std::error_code absent;
  for (const char* link : {"/proc/self/ns/pid", "/proc/self/ns/user"})
    hasher.add(std::filesystem::read_symlink(link, absent).string());
  return hasher.hex();
}

std::optional<std::string> process_start(int id) {
  if (kill(id, 0) != 0 && errno == ESRCH) return std::nullopt;
  const std::string line = first_line(std::format("/proc/{}/stat", id));
  // By proc(5): the name, which may hold anything, ends field 2. The state is 3 and the start 22.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string field;
  fields >> field;
  if (field == "Z" || field == "X") return std::nullopt;
  for (int number = 4; number <= 22; ++number) fields >> field;
  return field;
}

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace hcnn

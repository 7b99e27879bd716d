#include "hcnn/report/progress.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <iostream>

#include "hcnn/report/tables.hpp"

namespace hcnn {
namespace {

constexpr double kSecondsBetweenBars = 0.1;
constexpr double kSecondsBetweenLines = 30;
constexpr std::string_view kEraseLine = "\r\x1b[K";

int columns_of(int descriptor) {
  constexpr int kUsualColumns = 80;
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

// Under mpirun a rank's standard error is always a pipe, so what counts is where mpirun's own goes.
int terminal_columns() {
  if (std::getenv("OMPI_COMM_WORLD_RANK") == nullptr) return columns_of(STDERR_FILENO);
  const std::string launchers = std::format("/proc/{}/fd/2", getppid());
  std::error_code unreadable;
  if (!std::filesystem::is_character_file(launchers, unreadable)) return 0;
  const int descriptor = open(launchers.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  const int columns = columns_of(descriptor);
  close(descriptor);
  return columns;
}

}  // namespace

Progress::Progress(bool speak) : speak_(speak), columns_(speak ? terminal_columns() : 0) {}

void Progress::begin(std::string task, std::string unit) {
  task_ = std::move(task);
  unit_ = std::move(unit);
  since_begin_ = {};
}

void Progress::update(std::int64_t done, std::int64_t total) {
  const double wait = columns_ > 0 ? kSecondsBetweenBars : kSecondsBetweenLines;
  if (!speak_ || (bar_hidden_ && columns_ > 0) || done == 0 || since_print_.seconds() < wait)
    return;
  const double rate = static_cast<double>(done) / since_begin_.seconds();
  std::string text = std::format("{0} {1}, {2:.0f} {1}/s", done, unit_, rate);
  if (total > 0) {
    constexpr int kBarWidth = 16;
    const std::string bar =
        std::format("[{:<{}}] ", std::string(done * kBarWidth / total, '#'), kBarWidth);
    text = std::format("{}{}%, {:.0f} {}/s, at most {} left", columns_ > 0 ? bar : "",
                       100 * done / total, rate, unit_,
                       clock_time(static_cast<double>(total - done) / rate));
  }
  if (columns_ == 0) {
    say(std::format("{}: {}", task_, text));
    return;
  }
  // A bar that wrapped could not be erased, so the task's name gives way.
  text = std::format("{} {}", task_, text);
  text.erase(0, std::max<std::int64_t>(0, std::ssize(text) - columns_ + 1));
  std::cerr << std::string(kEraseLine) + text;
  bar_showing_ = true;
  since_print_ = {};
}

void Progress::say(std::string_view line) {
  if (!speak_) return;
  clear_bar();
  std::cerr << std::string(line) + '\n';
  since_print_ = {};
}

void Progress::clear_bar() {
  if (bar_showing_) std::cerr << kEraseLine;
  bar_showing_ = false;
}

std::string time_and_memory(const Stopwatch& since_start) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::format("{}, peak memory {} MB", clock_time(since_start.seconds()),
                     usage.ru_maxrss * 1024 / 1'000'000);
}

}  // namespace hcnn

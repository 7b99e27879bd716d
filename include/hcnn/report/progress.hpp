// Progress on standard error: a bar on a terminal, plain lines in a log.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hcnn/base/stopwatch.hpp"

namespace hcnn {

class Progress {
 public:
  // One that does not `speak` prints nothing.
  explicit Progress(bool speak);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear_bar(); }

  void begin(std::string task, std::string unit = "seq");

  // `total` is the most that there may be to do, or 0 if that is not known.
  void update(std::int64_t done, std::int64_t total = 0);

  // From now on update() prints nothing on a terminal.
  void hide_bar() { bar_hidden_ = true; }

  // A line that stays.
  void say(std::string_view line);

 private:
  void clear_bar();

  bool speak_;
  int columns_;  // of the terminal, or 0 in a log
  std::string task_;
  std::string unit_;
  Stopwatch since_begin_;
  Stopwatch since_print_;
  bool bar_showing_ = false;
  bool bar_hidden_ = false;
};

// Such as "0:42, peak memory 310 MB", for a closing line.
std::string time_and_memory(const Stopwatch& since_start);

}  // namespace hcnn

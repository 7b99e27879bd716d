// The error that blames the user's input or options. A main turns it into exit status 2.
#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace hcnn {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws an InputError. The message names the file, the place and the remedy.
template <class... Args>
[[noreturn]] void refuse(std::format_string<Args...> format, Args&&... args) {
  throw InputError(std::format(format, std::forward<Args>(args)...));
}

// A user's text as a message shows it: quoted, cut short, and with control bytes spelt out.
std::string shown(std::string_view text);

// An error that every rank of a group throws at the same point, so that one can report it and all
// can end in good order. Any other error leaves the others waiting, and must abort the job.
class GroupError : public std::runtime_error {
 public:
  GroupError(const std::string& message, int exit_status)
      : std::runtime_error(message), status(exit_status) {}

  int status;
};

// 2 for an InputError, 75 for Stopped, a GroupError's own, and 1 for anything else.
int exit_status(const std::exception& error);

}  // namespace hcnn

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

// 2 for an InputError and 1 for anything else.
int exit_status(const std::exception& error);

}  // namespace hcnn

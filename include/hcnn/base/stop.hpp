// USR1 and TERM as requests to save and stop.
#pragma once

#include <stdexcept>

namespace hcnn {

// EX_TEMPFAIL: the same command, run again, goes on from here.
inline constexpr int kStoppedStatus = 75;

class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Its message for work that it kept from starting.
inline constexpr const char* kNotBegun = "not begun";

// From now on either signal ends the process with kStoppedStatus: there is nothing to save yet.
void catch_stop_signals();

// From now on either signal only has the effect of request_stop().
void defer_stop_signals();

void request_stop();
bool stop_requested();

}  // namespace hcnn

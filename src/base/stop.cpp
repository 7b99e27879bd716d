#include "hcnn/base/stop.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace hcnn {
namespace {

std::atomic<bool> requested = false;

void handle_with(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGUSR1, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
  handle_with([](int /*signal*/) { std::_Exit(kStoppedStatus); });
}

void defer_stop_signals() {
  handle_with([](int /*signal*/) { request_stop(); });
}

void request_stop() { requested = true; }

bool stop_requested() { return requested; }

}  // namespace hcnn

#include "comm/watchdog.hpp"

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <format>
#include <iostream>

#include "hcnn/base/stop.hpp"
#include "hcnn/comm/mpi.hpp"

namespace hcnn {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kTick(0.1);

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

Watchdog::Watchdog(double timeout_seconds, std::vector<std::string> hosts,
                   const std::atomic<bool>& in_collective)
    : timeout_seconds_(timeout_seconds), hosts_(std::move(hosts)), in_collective_(&in_collective) {
  MPI_Comm_dup(MPI_COMM_WORLD, &channel_);
  MPI_Comm_rank(channel_, &rank_);
  peers_.resize(rank_ == 0 ? hosts_.size() - 1 : 1);
  for (int i = 0; rank_ == 0 && i < std::ssize(peers_); ++i) peers_[i].rank = i + 1;
  pthread_getcpuclockid(pthread_self(), &main_clock_);
  thread_ = std::thread([this] { watch(); });
}

Watchdog::~Watchdog() {
  ending_ = true;
  thread_.join();
  MPI_Comm_free(&channel_);
}

// MPI may end only once every message has arrived, so each side's last is a goodbye.
void Watchdog::watch() {
  for (bool parted = false; !parted;) {
    std::this_thread::sleep_for(kTick);
    listen();
    const bool alive = shows_life();
    parted = true;
    for (Peer& peer : peers_) {
      if (send(peer, alive) && peer.gone) continue;
      parted = false;
      judge(peer);
    }
  }
}

// The threads of libraries wake now and then in a process that is stuck, so a little of their time
// does not count.
bool Watchdog::shows_life() {
  const double main = seconds_on(main_clock_);
  const double others = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - seconds_on(CLOCK_THREAD_CPUTIME_ID);
  const bool worked = main > main_seconds_ || others > process_seconds_ + kTick.count() / 10;
  main_seconds_ = main;
  process_seconds_ = others;
  return worked || *in_collective_;
}

void Watchdog::listen() {
  for (;;) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, channel_, &arrived, &status);
    if (arrived == 0) return;
    Beat beat{};
    MPI_Recv(&beat, 1, MPI_CHAR, status.MPI_SOURCE, 0, channel_, MPI_STATUS_IGNORE);
    Peer& peer = peers_[rank_ == 0 ? status.MPI_SOURCE - 1 : 0];
    peer.silent_ticks = 0;
    peer.gone = beat == Beat::goodbye;
    if (beat == Beat::stop) request_stop();
  }
}

// Returns whether the peer has the goodbye. One beat at most is on its way to it.
bool Watchdog::send(Peer& peer, bool alive) {
  int received = 0;
  MPI_Test(&peer.sending, &received, MPI_STATUS_IGNORE);
  if (received == 0) return false;
  if (peer.sent == Beat::goodbye) return true;
  if (alive || ending_) {
    peer.sent = ending_ ? Beat::goodbye : stop_requested() ? Beat::stop : Beat::alive;
    MPI_Issend(&peer.sent, 1, MPI_CHAR, peer.rank, 0, channel_, &peer.sending);
  }
  return false;
}

void Watchdog::judge(Peer& peer) const {
  constexpr double kLeastSeconds = 1;     // a beat takes a few ticks
  const double turn = rank_ > 1 ? 3 : 0;  // so that a stuck rank 0 is named once, by rank 1
  if (++peer.silent_ticks * kTick.count() < std::max(timeout_seconds_, kLeastSeconds) + turn)
    return;
  std::cerr << std::format(
      "hcnn-dist: error: rank {} on {} has shown no life for {} s (--timeout), so the job ends; "
      "the "
      "same command resumes it\n",
      peer.rank, hosts_[peer.rank], timeout_seconds_);
  MpiSession::abort(1);
}

Deadline::Deadline(double seconds, std::string message)
    : thread_([seconds, message = std::move(message)](const std::stop_token& done) {
        std::mutex guard;
        std::unique_lock lock(guard);
        std::condition_variable_any woken;
        for (int tick = 0; tick * kTick.count() < seconds; ++tick) {
          if (woken.wait_for(lock, done, kTick, [&] { return done.stop_requested(); })) return;
        }
        std::cerr << message;
        std::_Exit(1);
      }) {}

}  // namespace hcnn

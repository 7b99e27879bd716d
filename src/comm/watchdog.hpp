// Finding a rank that is stuck, whatever the others are doing.
#pragma once

#include <mpi.h>

#include <atomic>
#include <ctime>
#include <string>
#include <thread>
#include <vector>

namespace hcnn {

// A thread on each rank. While its process works or waits for others, it sends beats to rank 0, and
// rank 0's sends beats to all. Silence is counted in ticks and not by the clock, so a job that is
// suspended as a whole goes on afterwards.
class Watchdog {
 public:
  // Collective, as is the destructor. `hosts` names each rank's.
  Watchdog(double timeout_seconds, std::vector<std::string> hosts,
           const std::atomic<bool>& in_collective);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

 private:
  enum class Beat : char { alive, stop, goodbye };

  struct Peer {
    int rank = 0;
    int silent_ticks = 0;
    Beat sent = Beat::alive;
    MPI_Request sending = MPI_REQUEST_NULL;
    bool gone = false;
  };

  void watch();
  bool shows_life();
  void listen();
  bool send(Peer& peer, bool alive);
  void judge(Peer& peer) const;

  double timeout_seconds_;
  std::vector<std::string> hosts_;
  const std::atomic<bool>* in_collective_;
  MPI_Comm channel_ = MPI_COMM_NULL;
  int rank_ = 0;
  std::vector<Peer> peers_;
  clockid_t main_clock_{};
  double main_seconds_ = 0;
  double process_seconds_ = 0;
  std::atomic<bool> ending_ = false;
  std::thread thread_;
};

// Ends the process with a message unless it is destroyed in time. For MPI's own start and end, when
// no beats can be sent.
class Deadline {
 public:
  Deadline(double seconds, std::string message);

 private:
  std::jthread thread_;
};

}  // namespace hcnn

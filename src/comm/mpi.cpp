#include "hcnn/comm/mpi.hpp"

#include <mpi.h>

#include <cstdlib>
#include <iostream>
#include <numeric>

#include "comm/watchdog.hpp"
#include "hcnn/base/process.hpp"

namespace hcnn {
namespace {

// Some MPIs sleep while they wait, which the watchdog must not take for being stuck.
class Waiting {
 public:
  explicit Waiting(std::atomic<bool>& flag) : flag_(&flag) { flag = true; }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() { *flag_ = false; }

 private:
  std::atomic<bool>* flag_;
};

// Many ranks take a while to load from a shared disk, whatever the time-out.
Deadline deadline_to(std::string_view verb, double timeout_seconds) {
  const double seconds = std::max(timeout_seconds, 20.0);
  return {seconds,
          std::format("hcnn-dist: error: a rank on {} waited {} s (--timeout) for the others "
                      "to {}; one of them is stuck\n",
                      host_name(), seconds, verb)};
}

// MPI's default error handler aborts the job, so no call's result needs checking.
class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator(MPI_Comm handle, std::atomic<bool>& in_collective)
      : handle_(handle), in_collective_(&in_collective) {
    MPI_Comm_rank(handle, &rank_);
    MPI_Comm_size(handle, &size_);
  }
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;

  // Freeing is collective, so a rank that is failing alone must not try.
  ~MpiCommunicator() override {
    if (handle_ != MPI_COMM_WORLD && std::uncaught_exceptions() == 0) MPI_Comm_free(&handle_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void sum(std::span<float> values) override { sum_as(values, MPI_FLOAT); }
  void sum(std::span<double> values) override { sum_as(values, MPI_DOUBLE); }

  std::vector<std::string> gather(const std::string& text) override {
    const Waiting waiting(*in_collective_);
    const auto length = static_cast<int>(text.size());
    std::vector<int> lengths(size_);
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, handle_);
    std::vector<int> starts(size_);
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string all(starts.back() + lengths.back(), '\0');
    MPI_Allgatherv(text.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(),
                   MPI_CHAR, handle_);
    std::vector<std::string> texts(size_);
    for (int rank = 0; rank < size_; ++rank) texts[rank] = all.substr(starts[rank], lengths[rank]);
    return texts;
  }

  std::unique_ptr<Communicator> split(int colour) override {
    const Waiting waiting(*in_collective_);
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Comm_split(handle_, colour, rank_, &group);
    return std::make_unique<MpiCommunicator>(group, *in_collective_);
  }

 private:
  template <class T>
  void sum_as(std::span<T> values, MPI_Datatype type) {
    const Waiting waiting(*in_collective_);
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, MPI_SUM,
                  handle_);
  }

  MPI_Comm handle_;
  std::atomic<bool>* in_collective_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace

std::string mpi_library() {
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return std::format("MPI: {}\n", text.substr(0, text.find_first_of({",\n\0", 3})));
}

MpiSession::MpiSession(double timeout_seconds) : timeout_seconds_(timeout_seconds) {
  const Deadline deadline = deadline_to("start", timeout_seconds);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
  world_ = std::make_unique<MpiCommunicator>(MPI_COMM_WORLD, in_collective_);
  if (world_->size() == 1) return;
  if (provided == MPI_THREAD_MULTIPLE) {
    watchdog_ =
        std::make_unique<Watchdog>(timeout_seconds, world_->gather(host_name()), in_collective_);
  } else if (world_->rank() == 0) {
    std::cerr << "This MPI lacks MPI_THREAD_MULTIPLE, so a stuck rank will not be noticed.\n";
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): the format strings are checked at compile time
MpiSession::~MpiSession() {
  world_->gather("");  // the watchdogs part when no rank has work left
  const Deadline deadline = deadline_to("end", timeout_seconds_);
  watchdog_.reset();
  world_.reset();
  MPI_Finalize();
}

void MpiSession::require_one_job() const {
  // mpirun's own helpers are tasks of a step too.
  const bool by_mpirun =
      !environment("OMPI_COMM_WORLD_SIZE").empty() || !environment("MPI_LOCALNRANKS").empty();
  const std::string tasks = environment("SLURM_STEP_NUM_TASKS");
  if (world_->size() > 1 || by_mpirun || tasks.empty() || tasks == "1") return;
  refuse("srun started {} separate jobs of one rank; use 'srun --mpi=pmix', or mpirun", tasks);
}

void MpiSession::abort(int exit_status) {
  MPI_Abort(MPI_COMM_WORLD, exit_status);
  std::_Exit(exit_status);
}

}  // namespace hcnn

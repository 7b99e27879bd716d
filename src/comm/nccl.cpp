#include "hcnn/comm/nccl.hpp"

#include <cuda_runtime_api.h>
#include <nccl.h>

#include <cstring>
#include <format>
#include <thread>

#include "hcnn/base/stopwatch.hpp"

namespace hcnn {
namespace {

void check(ncclResult_t result) {
  if (result == ncclSuccess || result == ncclInProgress) return;
  throw std::runtime_error(
      std::format("NCCL failed: {}; NCCL_DEBUG=WARN gives the cause", ncclGetErrorString(result)));
}

// Whether the work that a CUDA call asks about is done.
bool check(cudaError_t status) {
  if (status == cudaSuccess || status == cudaErrorNotReady) return status == cudaSuccess;
  throw std::runtime_error(std::format("CUDA failed: {}", cudaGetErrorString(status)));
}

// NCCL has no time-out, and only a non-blocking communicator can be aborted safely. So every call
// returns at once, and every wait is a poll.
class NcclCommunicator final : public Communicator {
 public:
  NcclCommunicator(std::unique_ptr<Communicator> host, cudaStream_t stream, double deadline_seconds)
      : host_(std::move(host)), stream_(stream), deadline_seconds_(deadline_seconds) {}
  NcclCommunicator(const NcclCommunicator&) = delete;
  NcclCommunicator& operator=(const NcclCommunicator&) = delete;

  ~NcclCommunicator() override {
    if (handle_ != nullptr && (std::uncaught_exceptions() > 0 || !closed_in_order()))
      ncclCommAbort(handle_);
    if (last_sum_ != nullptr) cudaEventDestroy(last_sum_);
  }

  // Apart from the constructor, so that the destructor cleans up after a failure.
  void connect() {
    ncclUniqueId id{};
    if (rank() == 0) check(ncclGetUniqueId(&id));
    std::memcpy(&id, host_->broadcast({id.internal, sizeof id.internal}).data(),
                sizeof id.internal);
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    check(ncclCommInitRankConfig(&handle_, size(), id, rank(), &config));
    poll([] { return true; });
    check(cudaEventCreateWithFlags(&last_sum_, cudaEventDisableTiming));
  }

  [[nodiscard]] int rank() const override { return host_->rank(); }
  [[nodiscard]] int size() const override { return host_->size(); }

  void sum(std::span<float> values) override {
    enqueue_sum(values.data(), values.size(), ncclFloat32);
  }
  void sum(std::span<double> values) override {
    enqueue_sum(values.data(), values.size(), ncclFloat64);
  }

  void wait() override {
    poll([&] { return check(cudaStreamQuery(stream_)); });
  }

  std::vector<std::string> gather(const std::string& text) override { return host_->gather(text); }

  std::unique_ptr<Communicator> split(int colour) override {
    return nccl_communicator(host_->split(colour), stream_, deadline_seconds_);
  }

 private:
  // Waits until NCCL has no call in progress and done() holds.
  template <class Done>
  void poll(const Done& done) {
    for (const Stopwatch stopwatch;; std::this_thread::yield()) {
      ncclResult_t state = ncclSuccess;
      check(ncclCommGetAsyncError(handle_, &state));
      check(state);
      if (state == ncclSuccess && done()) return;
      if (stopwatch.seconds() > deadline_seconds_) {
        throw std::runtime_error(
            std::format("the other GPUs of this group did not answer in {} s; a rank is stuck, "
                        "or needs a longer --timeout",
                        deadline_seconds_));
      }
    }
  }

  void enqueue_sum(void* values, std::size_t count, ncclDataType_t type) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream_, &capture));
    const bool runs_now = capture == cudaStreamCaptureStatusNone;
    // Launches behind a stuck sum would fill CUDA's queue and block where no deadline reaches. So
    // the host stays at most one sum ahead. An event that was never recorded counts as done.
    if (runs_now) poll([&] { return check(cudaEventQuery(last_sum_)); });
    check(ncclAllReduce(values, values, count, type, ncclSum, handle_, stream_));
    poll([] { return true; });  // only now is the sum on the stream
    if (runs_now) check(cudaEventRecord(last_sum_, stream_));
  }

  bool closed_in_order() noexcept {
    try {
      check(ncclCommFinalize(handle_));
      poll([] { return true; });
    } catch (const std::exception&) {
      return false;
    }
    ncclCommDestroy(handle_);
    return true;
  }

  std::unique_ptr<Communicator> host_;
  cudaStream_t stream_;
  double deadline_seconds_;
  ncclComm_t handle_ = nullptr;
  cudaEvent_t last_sum_ = nullptr;
};

}  // namespace

std::unique_ptr<Communicator> nccl_communicator(std::unique_ptr<Communicator> host, void* stream,
                                                double deadline_seconds) {
  auto communicator = std::make_unique<NcclCommunicator>(
      std::move(host), static_cast<cudaStream_t>(stream), deadline_seconds);
  communicator->connect();
  return communicator;
}

}  // namespace hcnn

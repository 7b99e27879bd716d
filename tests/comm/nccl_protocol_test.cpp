// The NCCL communicator, linked to stand-ins for NCCL and CUDA that fail the test when a call comes
// in an order that their documentation forbids. This shows the protocol, and not that NCCL works.
#include <cuda_runtime_api.h>
#include <gmock/gmock.h>
#include <nccl.h>

#include "hcnn/comm/nccl.hpp"

namespace {

struct Library {
  std::string calls;
  int polls_until_ready = 0;
  ncclResult_t asynchronous_error = ncclSuccess;
  bool capturing = false;
  bool gpu_stuck = false;

  // A non-blocking call. No other may come before it is polled to its end.
  ncclResult_t begin(const char* name) {
    EXPECT_EQ(polls_until_ready, 0) << name;
    calls.append(name).append(" ");
    polls_until_ready = 3;
    return ncclInProgress;
  }

  [[nodiscard]] cudaError_t query() const {
    EXPECT_FALSE(capturing);
    return gpu_stuck ? cudaErrorNotReady : cudaSuccess;
  }
} library;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  id->internal[NCCL_UNIQUE_ID_BYTES - 1] = 'z';
  return ncclSuccess;
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t* handle, int, ncclUniqueId id, int,
                                    ncclConfig_t* config) {
  EXPECT_EQ(id.internal[NCCL_UNIQUE_ID_BYTES - 1], 'z');
  EXPECT_EQ(config->blocking, 0);
  *handle = reinterpret_cast<ncclComm_t>(&library);
  return library.begin("init");
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t, ncclResult_t* state) {
  if (library.polls_until_ready > 0) --library.polls_until_ready;
  *state = library.polls_until_ready > 0 ? ncclInProgress : library.asynchronous_error;
  return ncclSuccess;
}

ncclResult_t ncclAllReduce(const void*, void*, size_t, ncclDataType_t type, ncclRedOp_t, ncclComm_t,
                           cudaStream_t) {
  return library.begin(type == ncclFloat64 ? "sum64" : "sum32");
}

ncclResult_t ncclCommFinalize(ncclComm_t) { return library.begin("finalize"); }
ncclResult_t ncclCommDestroy(ncclComm_t) { return library.begin("destroy"); }
ncclResult_t ncclCommAbort(ncclComm_t) {
  library.calls += "abort ";  // which may come at any time
  library.polls_until_ready = 0;
  return ncclSuccess;
}
const char* ncclGetErrorString(ncclResult_t) { return "a network error"; }

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  *status = library.capturing ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) {
  EXPECT_EQ(library.polls_until_ready, 0) << "the sum is not yet on the stream";
  EXPECT_FALSE(library.capturing);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t) { return library.query(); }
cudaError_t cudaStreamQuery(cudaStream_t) { return library.query(); }
const char* cudaGetErrorString(cudaError_t) { return "a CUDA error"; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace hcnn::test {
namespace {

class NcclProtocol : public testing::Test {
 protected:
  NcclProtocol() { library = {}; }

  static void with_group(const std::function<void(Communicator&)>& use) {
    use(*nccl_communicator(solo_communicator(), nullptr, 0.5));
  }

  static auto fails_with(const char* text) {
    return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(text));
  }

  std::vector<float> floats{1};
  std::vector<double> doubles{1};
};

TEST_F(NcclProtocol, PollsEachCallToItsEndAndQueriesNothingInACapture) {
  with_group([&](Communicator& group) {
    group.sum(floats);
    group.wait();
    library.capturing = true;
    group.sum(doubles);
    library.capturing = false;
  });
  EXPECT_EQ(library.calls, "init sum32 sum64 finalize destroy ");
}

TEST_F(NcclProtocol, AbortsAtTheDeadlineWithoutRunningAhead) {
  const auto use = [&](Communicator& group) {
    group.sum(floats);
    library.gpu_stuck = true;
    group.sum(floats);
  };
  EXPECT_THAT([&] { with_group(use); }, fails_with("did not answer in 0.5 s"));
  EXPECT_EQ(library.calls, "init sum32 abort ");
}

TEST_F(NcclProtocol, AbortsOnAnAsynchronousError) {
  const auto use = [](Communicator& group) {
    library.gpu_stuck = true;
    library.asynchronous_error = ncclRemoteError;
    group.wait();
  };
  EXPECT_THAT([&] { with_group(use); }, fails_with("a network error"));
  EXPECT_THAT([] { with_group([](Communicator& /*group*/) {}); }, fails_with("a network error"));
  EXPECT_EQ(library.calls, "init abort init abort ");
}

}  // namespace
}  // namespace hcnn::test

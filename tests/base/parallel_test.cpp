#include "hcnn/base/parallel.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <stdexcept>
#include <vector>

namespace hcnn::test {
namespace {

class Parallel : public testing::Test {
 protected:
  void SetUp() override { set_thread_count(3); }
  void TearDown() override { set_thread_count(usual_threads_); }

 private:
  int usual_threads_ = thread_count();
};

TEST_F(Parallel, PiecesCoverEachItemOnce) {
  for (int count = 0; count < 200; ++count) {
    std::vector<std::atomic<int>> visits(count);
    parallel_parts(count, pieces_for(count, 1 + count % 7), [&](int /*part*/, Range range) {
      for (std::int64_t i = range.begin; i < range.end; ++i) ++visits[i];
    });
    EXPECT_THAT(std::vector<int>(visits.begin(), visits.end()), testing::Each(1)) << count;
  }
}

TEST_F(Parallel, OthersDoTheShareOfAThreadThatIsHeldUp) {
  constexpr int kTasks = 30;
  std::atomic<int> done = 0;
  std::promise<void> rest_done;
  parallel_for(kTasks, [&](std::int64_t task) {
    if (task == 0) {
      EXPECT_EQ(rest_done.get_future().wait_for(std::chrono::minutes(1)),
                std::future_status::ready);
    } else if (++done == kTasks - 1) {
      rest_done.set_value();
    }
  });
  EXPECT_EQ(done, kTasks - 1);
}

TEST_F(Parallel, AnExceptionReachesTheCaller) {
  const auto fail_last = [](std::int64_t task) {
    if (task == 8) throw std::range_error("last");
  };
  EXPECT_THROW(parallel_for(9, fail_last), std::range_error);
}

}  // namespace
}  // namespace hcnn::test

#include "hcnn/base/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

namespace hcnn {

int thread_count() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(std::int64_t tasks, const std::function<void(std::int64_t)>& work) {
  const int threads = thread_count();
  if (tasks == 1 || threads == 1) {
    for (std::int64_t task = 0; task < tasks; ++task) work(task);
    return;
  }
  std::exception_ptr failure;
  std::mutex guard;
  struct alignas(64) Counter {
    std::atomic<std::int64_t> begun = 0;
  };
  std::vector<Counter> counters(threads);
#pragma omp parallel
  for (int turn = 0; turn < threads; ++turn) {
    const int owner = (omp_get_thread_num() + turn) % threads;
    const Range share = share_of(tasks, owner, threads);
    std::atomic<std::int64_t>& begun = counters[owner].begun;
    try {
      for (std::int64_t i = begun++; i < share.size(); i = begun++) work(share.begin + i);
    } catch (...) {
      const std::scoped_lock lock(guard);
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

int pieces_for(std::int64_t count, std::int64_t grain, int threads) {
  constexpr std::int64_t kMostPieces = 16;
  if (threads == 1 || count <= threads) return std::min(parts_for(count), threads);
  return threads *
         static_cast<int>(std::clamp<std::int64_t>(count / grain / threads, 1, kMostPieces));
}

int parts_for(std::int64_t count, std::int64_t grain) {
  return static_cast<int>(std::clamp<std::int64_t>(count / grain, 1, thread_count()));
}

void parallel_parts(std::int64_t count, int parts, const std::function<void(int, Range)>& work) {
  parallel_for(parts, [&](std::int64_t part) {
    work(static_cast<int>(part), share_of(count, part, parts));
  });
}

}  // namespace hcnn

#include "hcnn/base/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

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
  // A fixed deal gives a thread the same share of a batch in every kernel, warm in its cache.
#pragma omp parallel for schedule(static, 1)
  for (std::int64_t task = 0; task < tasks; ++task) {
    try {
      work(task);
    } catch (...) {
      const std::scoped_lock lock(guard);
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_jobs(std::int64_t jobs, const std::function<void(std::int64_t)>& work) {
  std::atomic<std::int64_t> next = 0;
  parallel_for(parts_for(jobs), [&](std::int64_t /*thread*/) {
    for (std::int64_t job = next++; job < jobs; job = next++) work(job);
  });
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

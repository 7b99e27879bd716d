// Loops over the process's one pool of OpenMP threads, which LibTorch shares.
#pragma once

#include <cstdint>
#include <functional>

namespace hcnn {

// Inside one of the loops below it is 1.
int thread_count();
void set_thread_count(int threads);

struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
};

// Part `part` of [0, count) cut into `parts` runs whose sizes differ by one at most.
constexpr Range share_of(std::int64_t count, std::int64_t part, std::int64_t parts) {
  return {.begin = count * part / parts, .end = count * (part + 1) / parts};
}

// Calls work(0) ... work(tasks - 1) in any order. An exception reaches the caller.
// Each thread begins on a fixed share, which is then the same share of a batch in every kernel and
// warm in its cache. One that finishes takes what the others have not begun.
void parallel_for(std::int64_t tasks, const std::function<void(std::int64_t)>& work);

// How many threads `count` items can feed, with `grain` items or more each.
int parts_for(std::int64_t count, std::int64_t grain = 1);

// `threads` parts, each cut further into pieces of `grain` items or more, so that a thread on a
// slower core is not waited for.
int pieces_for(std::int64_t count, std::int64_t grain, int threads = thread_count());

// Calls work(part, range) for each share of [0, count). The cut depends on `parts` alone, so that
// sums taken part by part come out the same every time.
void parallel_parts(std::int64_t count, int parts, const std::function<void(int, Range)>& work);

}  // namespace hcnn

// The collectives that a group of ranks needs. Every rank makes the same calls in the same order.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hcnn/base/error.hpp"

namespace hcnn {

// How long ranks wait for one that shows no life.
inline constexpr double kDefaultTimeoutSeconds = 300;

class Communicator {
 public:
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  // Replaces `values` by their sums over the ranks. They lie in the memory of the device that the
  // communicator serves.
  virtual void sum(std::span<float> values) = 0;
  virtual void sum(std::span<double> values) = 0;

  // A GPU's sums are only enqueued. Call this before anything that would wait for them with no
  // deadline, such as reading a tensor.
  virtual void wait() {}

  // Every rank's text, in order of rank.
  virtual std::vector<std::string> gather(const std::string& text) = 0;

  // The group of the ranks that give this `colour`, in their present order.
  virtual std::unique_ptr<Communicator> split(int colour) = 0;

  // Rank 0's text.
  std::string broadcast(const std::string& text) { return gather(rank() == 0 ? text : "").front(); }
};

// Rank 0 of 1.
std::unique_ptr<Communicator> solo_communicator();

// Runs `work`, which must not communicate. If it throws on any rank, all throw the first such
// rank's error as a GroupError.
void together(Communicator& group, const std::function<void()>& work);

}  // namespace hcnn

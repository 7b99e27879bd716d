#include "hcnn/comm/communicator.hpp"

namespace hcnn {
namespace {

class Solo final : public Communicator {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  void sum(std::span<float> /*values*/) override {}
  void sum(std::span<double> /*values*/) override {}
  std::vector<std::string> gather(const std::string& text) override { return {text}; }
  std::unique_ptr<Communicator> split(int /*colour*/) override { return solo_communicator(); }
};

}  // namespace

std::unique_ptr<Communicator> solo_communicator() { return std::make_unique<Solo>(); }

void together(Communicator& group, const std::function<void()>& work) {
  std::string failure;  // the exit status as a byte, then the message
  try {
    work();
  } catch (const std::exception& error) {
    failure = static_cast<char>(exit_status(error)) + std::string(error.what());
  }
  const std::vector<std::string> failures = group.gather(failure);
  for (std::size_t rank = 0; rank < failures.size(); ++rank) {
    if (failures[rank].empty()) continue;
    const std::string where = rank == 0 ? "" : std::format("on rank {}: ", rank);
    throw GroupError(where + failures[rank].substr(1), failures[rank].front());
  }
}

}  // namespace hcnn

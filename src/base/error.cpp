#include "hcnn/base/error.hpp"

#include "hcnn/base/stop.hpp"

namespace hcnn {

std::string shown(std::string_view text) {
  constexpr std::size_t kMostShown = 60;
  std::string result = "'";
  for (const char letter : text.substr(0, kMostShown)) {
    const auto byte = static_cast<unsigned char>(letter);
    result += byte >= ' ' && byte <= '~' ? std::string(1, letter) : std::format("\\x{:02x}", byte);
  }
  return result + (text.size() > kMostShown ? "...'" : "'");
}

int exit_status(const std::exception& error) {
  if (const auto* shared = dynamic_cast<const GroupError*>(&error)) return shared->status;
  if (dynamic_cast<const Stopped*>(&error) != nullptr) return kStoppedStatus;
  return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

}  // namespace hcnn

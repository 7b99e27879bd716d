#include "hcnn/base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <format>

namespace hcnn {

void Hasher::add_bytes(std::span<const std::byte> bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
}

std::string Hasher::hex() const { return std::format("{:016x}", value_); }

}  // namespace hcnn

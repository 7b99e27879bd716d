// The 64-bit XXH3 hash that names contents and detects damage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace hcnn {

class Hasher {
 public:
  // Adds a contiguous container of plain values. Where one ends and the next begins counts too.
  template <class Container>
  Hasher& add(const Container& values) {
    add_bytes(std::as_bytes(std::span(values)));
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] std::string hex() const;

 private:
  void add_bytes(std::span<const std::byte> bytes);

  std::uint64_t value_ = 0;
};

}  // namespace hcnn

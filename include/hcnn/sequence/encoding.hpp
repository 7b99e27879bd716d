// From bases to sparse images: each pixel holds its k-mer's index, or 4^k for none.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "hcnn/sequence/alphabet.hpp"
#include "hcnn/sequence/curve.hpp"

namespace hcnn {

using Pixel = std::int16_t;

inline constexpr int kDefaultK = 4;
inline constexpr int kLargestK = 6;
inline constexpr int kLongestWindow = 16384;

struct Encoding {
  int k = kDefaultK;
  Curve curve = Curve::hilbert;
  int length = 0;  // bases in a window

  [[nodiscard]] int channels() const { return 1 << 2 * k; }
  [[nodiscard]] int kmers() const { return length - k + 1; }
  [[nodiscard]] Layout layout() const { return lay_out(curve, kmers()); }
  bool operator==(const Encoding&) const = default;
};

// Throws InputError unless k and the length are within their limits.
void validate(const Encoding& encoding);

// Windows are spread evenly over a record, and are the fewest that hold each of its k-mers.
std::int64_t window_count(const Encoding& encoding, std::int64_t record_length);
std::string_view window_of(const Encoding& encoding, std::string_view record, std::int64_t window);

// The k-mer that ends at each letter of a clean sequence, as the letters are given in turn.
class RollingKmer {
 public:
  explicit constexpr RollingKmer(int k)
      : empty_(std::uint64_t{1} << 2 * k), kept_((empty_ - 1) * (kUnknown + 1)) {}

  // The pixel of the last k letters, once there have been so many.
  constexpr Pixel push(char letter) {
    state_ = (4 * state_ + kCodes[static_cast<unsigned char>(letter)]) & kept_;
    return static_cast<Pixel>(std::min(state_, empty_));
  }

 private:
  // A letter that is no base leaves its mark in the state's upper half, for k letters.
  static constexpr std::uint64_t kUnknown = std::uint64_t{1} << 32;
  static constexpr auto kCodes = [] {
    std::array<std::uint64_t, 256> codes{};
    for (std::size_t i = 0; i < codes.size(); ++i)
      codes[i] = is_base(static_cast<char>(i)) ? base_code(static_cast<char>(i)) : kUnknown;
    return codes;
  }();

  std::uint64_t empty_;
  std::uint64_t kept_;
  std::uint64_t state_ = 0;
};

// The pixel for the k clean letters at `bases`.
constexpr Pixel kmer_pixel(const char* bases, int k) {
  RollingKmer kmer(k);
  for (int i = 0; i < k - 1; ++i) kmer.push(bases[i]);
  return kmer.push(bases[k - 1]);
}

class Encoder {
 public:
  explicit Encoder(const Encoding& encoding) : encoding_(encoding), layout_(encoding.layout()) {}

  [[nodiscard]] int height() const { return layout_.height; }
  [[nodiscard]] int width() const { return layout_.width; }
  [[nodiscard]] std::int64_t pixels() const { return std::int64_t{height()} * width(); }

  // Fills the pixels() values at `image` from a window's clean bases.
  void encode(std::string_view window, Pixel* image) const;

 private:
  Encoding encoding_;
  Layout layout_;
};

}  // namespace hcnn

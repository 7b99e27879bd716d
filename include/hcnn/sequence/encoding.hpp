// From bases to sparse images: each pixel holds its k-mer's index, or 4^k for none.
#pragma once

#include <cstdint>
#include <string_view>

#include "hcnn/base/portable.hpp"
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

// The pixel for the k clean letters at `bases`.
HCNN_HOST_DEVICE constexpr Pixel kmer_pixel(const char* bases, int k) {
  unsigned index = 0;
  bool known = true;
  for (int i = 0; i < k; ++i) {
    index = index << 2 | base_code(bases[i]);
    known &= is_base(bases[i]);
  }
  return static_cast<Pixel>(known ? index : 1U << 2 * k);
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

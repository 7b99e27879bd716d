#include "hcnn/sequence/encoding.hpp"

#include <algorithm>

#include "hcnn/base/error.hpp"

namespace hcnn {

void validate(const Encoding& encoding) {
  if (encoding.k < 1 || encoding.k > kLargestK) {
    refuse("k is {}: give --k from 1 to {}", encoding.k, kLargestK);
  }
  if (encoding.length < encoding.k || encoding.length > kLongestWindow) {
    refuse("the window is {} bases: give --length from k = {} to {}", encoding.length, encoding.k,
           kLongestWindow);
  }
}

std::int64_t window_count(const Encoding& encoding, std::int64_t record_length) {
  return std::max<std::int64_t>(1, divide_up(record_length - encoding.k + 1, encoding.kmers()));
}

std::string_view window_of(const Encoding& encoding, std::string_view record, std::int64_t window) {
  const std::int64_t last = window_count(encoding, std::ssize(record)) - 1;
  const std::int64_t start = last == 0 ? 0 : (std::ssize(record) - encoding.length) * window / last;
  return record.substr(start, encoding.length);
}

void Encoder::encode(std::string_view window, Pixel* image) const {
  const int k = encoding_.k;
  const auto empty = static_cast<Pixel>(encoding_.channels());
  std::fill_n(image, pixels(), empty);
  // Each k-mer is the one before, moved on by a letter.
  unsigned index = 0;
  int known = 0;  // bases in a row
  for (std::int64_t last = 0; last < std::ssize(window); ++last) {
    index = index << 2 | base_code(window[last]);
    known = is_base(window[last]) ? known + 1 : 0;
    if (known >= k) image[layout_.pixel[last - k + 1]] = static_cast<Pixel>(index & (empty - 1));
  }
}

}  // namespace hcnn

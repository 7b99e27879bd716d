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
  std::fill_n(image, pixels(), static_cast<Pixel>(encoding_.channels()));
  RollingKmer kmer(encoding_.k);
  const std::string_view lead = window.substr(0, encoding_.k - 1);
  for (const char letter : lead) kmer.push(letter);
  const std::int32_t* pixel = layout_.pixel.data();
  for (const char letter : window.substr(lead.size())) image[*pixel++] = kmer.push(letter);
}

}  // namespace hcnn

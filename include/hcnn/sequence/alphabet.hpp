// The letters of DNA. A clean sequence is upper-case IUPAC with T for U.
#pragma once

#include <string>
#include <string_view>

#include "hcnn/base/portable.hpp"

namespace hcnn {

inline constexpr std::string_view kBases = "ACGT";

// Whether a clean letter is A, C, G or T, and not an ambiguity code such as N.
HCNN_HOST_DEVICE constexpr bool is_base(char letter) {
  constexpr unsigned kPlacesInAlphabet = 1U << 1 | 1U << 3 | 1U << 7 | 1U << 20;
  return (kPlacesInAlphabet >> (letter & 31) & 1U) != 0;
}

// A C G T = 0 1 2 3, read off bits 1 and 2 of the ASCII code.
HCNN_HOST_DEVICE constexpr unsigned base_code(char letter) {
  const unsigned bits = letter >> 1 & 3;
  return bits ^ bits >> 1;
}

// Appends the clean form of `text` to `bases`, passing over spaces and tabs. Stops at a letter that
// is not DNA and returns its place in `text`, else npos.
std::size_t append_clean(std::string_view text, std::string& bases);

// Whether `text` holds DNA letters and nothing else but spaces.
bool is_dna(std::string_view text);

std::string reverse_complement(std::string_view bases);

}  // namespace hcnn

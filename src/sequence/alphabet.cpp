#include "hcnn/sequence/alphabet.hpp"

#include <algorithm>
#include <array>

namespace hcnn {
namespace {

constexpr std::string_view kLetters = "ACGTRYKMBVDHSWN";
constexpr std::string_view kComplements = "TGCAYRMKVBHDSWN";

// The clean letter for each byte, a space for a blank, or 0.
constexpr auto kClean = [] {
  std::array<char, 256> table{};
  for (const char letter : kLetters) table[letter] = table[letter - 'A' + 'a'] = letter;
  table['U'] = table['u'] = 'T';
  table[' '] = table['\t'] = ' ';
  return table;
}();

constexpr auto kComplement = [] {
  std::array<char, 256> table{};
  for (std::size_t i = 0; i < kLetters.size(); ++i) table[kLetters[i]] = kComplements[i];
  return table;
}();

char clean(char letter) { return kClean[static_cast<unsigned char>(letter)]; }

}  // namespace

std::size_t append_clean(std::string_view text, std::string& bases) {
  std::size_t size = bases.size();
  bases.resize(size + text.size());
  char* const out = bases.data();
  std::size_t place = 0;
  for (; place < text.size() && clean(text[place]) != 0; ++place) {
    const char letter = clean(text[place]);
    if (letter != ' ') out[size++] = letter;
  }
  bases.resize(size);
  return place < text.size() ? place : std::string_view::npos;
}

bool is_dna(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) { return clean(letter) != 0; });
}

std::string reverse_complement(std::string_view bases) {
  std::string result(bases.rbegin(), bases.rend());
  for (char& letter : result) letter = kComplement[static_cast<unsigned char>(letter)];
  return result;
}

}  // namespace hcnn

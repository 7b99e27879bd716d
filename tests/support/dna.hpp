// Seeded random DNA and datasets of it.
#pragma once

#include <string>
#include <vector>

#include "hcnn/base/random.hpp"
#include "hcnn/dataset/dataset.hpp"

namespace hcnn::test {

inline Random seeded(std::uint64_t seed) { return {Purpose::simulation, {seed}}; }

inline std::string random_dna(Random& random, std::size_t length,
                              std::string_view letters = kBases) {
  std::string bases(length, 'N');
  for (char& base : bases) base = letters[random.below(letters.size())];
  return bases;
}

// Record i has class i % classes.
inline Dataset dataset_of(const std::vector<std::string>& sequences,
                          const Encoding& encoding = {.length = 60}, int classes = 2) {
  Dataset dataset{.encoding = encoding};
  for (int label = 0; label < classes; ++label) dataset.classes.push_back(std::to_string(label));
  for (const std::string& bases : sequences) {
    dataset.names.push_back(std::to_string(dataset.records()));
    dataset.labels.own().push_back(static_cast<std::int32_t>(dataset.records() % classes));
    dataset.sequences.push_back(bases);
  }
  dataset.overlaps = find_overlaps(dataset.sequences);
  return dataset;
}

inline std::vector<std::string> random_records(Random random, int count, std::size_t length) {
  std::vector<std::string> sequences(count);
  for (std::string& bases : sequences) bases = random_dna(random, length);
  return sequences;
}

// Windows of a genome, on either strand.
inline std::vector<std::string> windows_of(const std::string& genome, Random& random, int count,
                                           int shortest, int longest) {
  std::vector<std::string> windows(count);
  for (std::string& window : windows) {
    const std::size_t length = shortest + random.below(longest - shortest + 1);
    window = genome.substr(random.below(genome.size() - length), length);
    if (random.below(2) == 0) window = reverse_complement(window);
  }
  return windows;
}

// By plain text search, as a check on find_overlaps.
inline bool share_a_stretch(std::string_view one, std::string_view other) {
  const std::string turned = reverse_complement(other);
  for (std::size_t start = 0; start + 50 <= one.size(); ++start) {
    const std::string_view stretch = one.substr(start, 50);
    if (other.find(stretch) != std::string::npos || turned.find(stretch) != std::string::npos)
      return true;
  }
  return one == other || one == turned;
}

}  // namespace hcnn::test

// Labelled records in memory, with their encoding and overlaps.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hcnn/base/parallel.hpp"
#include "hcnn/dataset/lists.hpp"
#include "hcnn/dataset/overlaps.hpp"
#include "hcnn/sequence/encoding.hpp"

namespace hcnn {

enum class Part : std::uint8_t { training, validation, test };

struct Dataset {
  Encoding encoding;
  std::vector<std::string> classes;
  Texts names;
  Texts sequences;
  Array<std::int32_t> labels;  // indices into `classes`
  Overlaps overlaps;
  // These are empty unless a split was given, or all records were cut from a genome.
  Array<std::uint8_t> parts;
  Array<std::int32_t> chromosomes;  // indices into the next
  Texts chromosome_names;

  [[nodiscard]] std::int64_t records() const { return std::ssize(labels); }
};

// Version 2 of the file has more arrays, and is written only where one is not empty.
inline int format_version(const Dataset& dataset) {
  return dataset.parts.empty() && dataset.chromosomes.empty() ? 1 : 2;
}

// Calls visit(name, array) for each array that a version of the file has.
template <class AnyDataset, class Visit>
void for_each_array(AnyDataset& dataset, int version, const Visit& visit) {
  visit("label", dataset.labels);
  visit("names", dataset.names.values);
  visit("name_offsets", dataset.names.offsets);
  visit("sequences", dataset.sequences.values);
  visit("sequence_offsets", dataset.sequences.offsets);
  visit("overlap_group", dataset.overlaps.group);
  visit("overlap_sets", dataset.overlaps.sets.values);
  visit("overlap_set_offsets", dataset.overlaps.sets.offsets);
  visit("overlap_set_weights", dataset.overlaps.weights);
  if (version == 1) return;
  visit("split", dataset.parts);
  visit("chromosome", dataset.chromosomes);
  visit("chromosome_names", dataset.chromosome_names.values);
  visit("chromosome_name_offsets", dataset.chromosome_names.offsets);
}

std::vector<std::int64_t> class_sizes(const Dataset& dataset);

// Names everything in `dataset`, and so the images too.
std::string content_hash(const Dataset& dataset);

// The file's name without folder and extensions, fit to be a folder's name.
std::string dataset_name(const std::filesystem::path& path);

// Throws InputError if two of the files would give datasets of one name.
void require_distinct_names(const std::vector<std::filesystem::path>& paths);

// What the user has fixed of an encoding.
struct EncodingChoice {
  std::optional<int> k;
  std::optional<Curve> curve;
  std::optional<int> length;

  [[nodiscard]] Encoding over(const Encoding& defaults) const {
    return {.k = k.value_or(defaults.k),
            .curve = curve.value_or(defaults.curve),
            .length = length.value_or(defaults.length)};
  }
};

// The windows of a list of records, numbered record by record.
struct Windows {
  Windows(const Texts& sequences, const Encoding& encoding);

  [[nodiscard]] std::int64_t size() const { return std::ssize(record); }
  [[nodiscard]] Range of(std::int64_t index) const { return {first[index], first[index + 1]}; }

  [[nodiscard]] std::string_view bases(const Texts& sequences, const Encoding& encoding,
                                       std::int64_t window) const {
    return window_of(encoding, sequences[record[window]], window - first[record[window]]);
  }

  std::vector<std::int32_t> record;  // of each window
  std::vector<std::int64_t> first;   // window of each record, then the number of windows
};

// Writes the images of a range of windows, one after another.
void encode_windows(const Texts& sequences, const Encoding& encoding, const Windows& windows,
                    Range range, Pixel* images);

// The images of all windows, made on all threads.
std::vector<Pixel> encode_all(const Texts& sequences, const Encoding& encoding);

}  // namespace hcnn

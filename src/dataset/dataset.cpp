#include "hcnn/dataset/dataset.hpp"

#include <array>
#include <map>

#include "hcnn/base/hash.hpp"
#include "hcnn/base/names.hpp"

namespace hcnn {

std::vector<std::int64_t> class_sizes(const Dataset& dataset) {
  std::vector<std::int64_t> sizes(dataset.classes.size());
  for (const std::int32_t label : dataset.labels) ++sizes[label];
  return sizes;
}

std::string content_hash(const Dataset& dataset) {
  Hasher hasher;
  hasher.add(std::array{dataset.encoding.k, dataset.encoding.length});
  hasher.add(name_of(dataset.encoding.curve));
  for (const std::string& name : dataset.classes) hasher.add(name);
  hasher.add(dataset.names.values).add(dataset.names.offsets);
  hasher.add(dataset.sequences.values).add(dataset.sequences.offsets).add(dataset.labels);
  const Overlaps& overlaps = dataset.overlaps;
  hasher.add(overlaps.sets.values).add(overlaps.sets.offsets).add(overlaps.weights);
  hasher.add(overlaps.group);
  if (format_version(dataset) == 1) return hasher.hex();
  hasher.add(dataset.parts).add(dataset.chromosomes);
  return hasher.add(dataset.chromosome_names.values).add(dataset.chromosome_names.offsets).hex();
}

std::string dataset_name(const std::filesystem::path& path) {
  if (path == "-") return "stdin";
  const bool packed = path.extension() == ".gz" || path.extension() == ".bgz";
  const std::string name = (packed ? path.stem() : path).stem().string();
  return name.empty() || name.starts_with('.') ? '_' + name : name;
}

void require_distinct_names(const std::vector<std::filesystem::path>& paths) {
  std::map<std::string, std::string> named;
  for (const std::filesystem::path& path : paths) {
    const auto [earlier, is_new] = named.emplace(dataset_name(path), path.string());
    if (!is_new) {
      refuse("{} and {} would both be the dataset {}; rename one", earlier->second, path.string(),
             shown(earlier->first));
    }
  }
}

Windows::Windows(const Texts& sequences, const Encoding& encoding) : first{0} {
  for (std::int32_t index = 0; index < sequences.size(); ++index) {
    record.insert(record.end(), window_count(encoding, std::ssize(sequences[index])), index);
    first.push_back(size());
  }
}

void encode_windows(const Texts& sequences, const Encoding& encoding, const Windows& windows,
                    Range range, Pixel* images) {
  const Encoder encoder(encoding);
  for (std::int64_t window = range.begin; window < range.end; ++window) {
    encoder.encode(windows.bases(sequences, encoding, window), images);
    images += encoder.pixels();
  }
}

std::vector<Pixel> encode_all(const Texts& sequences, const Encoding& encoding) {
  const Windows windows(sequences, encoding);
  const std::int64_t pixels = Encoder(encoding).pixels();
  std::vector<Pixel> images(windows.size() * pixels);
  parallel_parts(windows.size(), parts_for(windows.size()), [&](int /*part*/, Range range) {
    encode_windows(sequences, encoding, windows, range, images.data() + range.begin * pixels);
  });
  return images;
}

}  // namespace hcnn

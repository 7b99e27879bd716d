#include "experiment/source.hpp"

#include "hcnn/base/error.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/dataset/simulated.hpp"

namespace hcnn {

std::vector<Source> name_sources(const RunSettings& settings) {
  require_distinct_names(settings.data);
  std::vector<Source> sources;
  for (const std::filesystem::path& input : settings.data)
    sources.push_back({.name = dataset_name(input), .input = input});
  if (sources.empty()) sources.push_back({.name = std::string(kSimulatedName)});
  for (Source& source : sources) {
    source.file = is_hdf5(source.input) ? source.input : settings.out / source.name / "dataset.h5";
  }
  return sources;
}

void read_input(Source& source, const RunSettings& settings) {
  if (!source.encoded_by_run()) {
    read_encoded(source, settings);
    return;
  }
  source.dataset = source.input.empty()
                       ? simulated_dataset(settings.encoding)
                       : collect_dataset({&source.input, 1}, settings.columns, settings.encoding);
  source.hash = content_hash(source.dataset);
  source.images = encode_all(source.dataset.sequences, source.dataset.encoding);
}

void read_encoded(Source& source, const RunSettings& settings) {
  Dataset& dataset = source.dataset = read_dataset(source.file);
  const Encoding wanted = settings.encoding.over(dataset.encoding);
  if (wanted == dataset.encoding) {
    source.images = read_images(source.file, dataset);
  } else {
    validate(wanted);
    for (std::int64_t record = 0; record < dataset.records(); ++record) {
      require_kmer({.name = std::string(dataset.names[record]),
                    .bases = std::string(dataset.sequences[record])},
                   wanted.k, [&] { return source.file.string(); });
    }
    dataset.encoding = wanted;
    source.images = encode_all(dataset.sequences, wanted);
  }
  source.hash = content_hash(dataset);
}

}  // namespace hcnn

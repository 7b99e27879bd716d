#include "hcnn/dataset/simulated.hpp"

#include <format>

#include "hcnn/base/random.hpp"

namespace hcnn {

Dataset simulated_dataset(const EncodingChoice& choice) {
  constexpr int kRecords = 3000;
  constexpr int kLength = 128;
  constexpr int kPlaces = 8;  // at which a motif may start, counted from its end of the record

  Dataset dataset{.encoding = choice.over({.length = kLength}), .classes = {"both", "single"}};
  validate(dataset.encoding);
  Random random(Purpose::simulation, {});
  for (int record = 0; record < kRecords; ++record) {
    std::string bases(kLength, 'N');
    for (char& base : bases) base = kBases[random.below(kBases.size())];
    if (record % 4 != 1) bases.replace(random.below(kPlaces), kLeftMotif.size(), kLeftMotif);
    if (record % 4 != 3) {
      bases.replace(kLength - kRightMotif.size() - random.below(kPlaces), kRightMotif.size(),
                    kRightMotif);
    }
    dataset.names.push_back(std::format("{}-{}", kSimulatedName, record + 1));
    dataset.sequences.push_back(bases);
    dataset.labels.own().push_back(record % 2);
  }
  dataset.overlaps = find_overlaps(dataset.sequences);
  return dataset;
}

}  // namespace hcnn

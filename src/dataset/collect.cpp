#include "hcnn/dataset/collect.hpp"

#include <algorithm>

#include "dataset/class_table.hpp"
#include "hcnn/base/error.hpp"
#include "hcnn/dataset/file.hpp"

namespace hcnn {
namespace {

class DatasetReader final : public RecordReader {
 public:
  explicit DatasetReader(const std::filesystem::path& path)
      : name_(path.string()), dataset_(read_dataset(path)) {}

  bool next(Record& record) override {
    if (read_ == dataset_.records()) return false;
    record.name = dataset_.names[read_];
    record.bases = dataset_.sequences[read_];
    record.label = dataset_.classes[dataset_.labels[read_]];
    record.line = ++read_;
    return true;
  }

  [[nodiscard]] bool has_labels() const override { return true; }

  [[nodiscard]] std::string place_of(const Record& record) const override {
    return std::format("{}, record {}", name_, record.line);
  }

 private:
  std::string name_;
  Dataset dataset_;
  std::int64_t read_ = 0;
};

}  // namespace

std::unique_ptr<RecordReader> open_records(const std::filesystem::path& path,
                                           const Columns& columns) {
  if (is_hdf5(path)) return std::make_unique<DatasetReader>(path);
  return open_text_records(path, columns);
}

int default_window(const Texts& sequences) {
  constexpr std::int64_t kLongestDefault = 4096;
  std::vector<std::int64_t> lengths(sequences.size());
  for (std::int64_t i = 0; i < sequences.size(); ++i) lengths[i] = std::ssize(sequences[i]);
  std::ranges::sort(lengths);
  const std::int64_t usual = lengths[(lengths.size() - 1) * 3 / 4];
  const std::int64_t length = lengths.back() <= usual * 3 / 2 ? lengths.back() : usual;
  return static_cast<int>(std::min(length, kLongestDefault));
}

Dataset collect_dataset(std::span<const std::filesystem::path> inputs, const Columns& columns,
                        const EncodingChoice& choice) {
  validate(choice.over({.length = kLongestWindow}));
  Dataset dataset;
  ClassTable classes;
  Record record;
  for (const std::filesystem::path& input : inputs) {
    const auto reader = open_records(input, columns);
    while (reader->next(record)) {
      require_label(*reader, record);
      require_kmer(record, choice.k.value_or(kDefaultK), [&] { return reader->place_of(record); });
      if (dataset.records() == kMostRecords) {
        refuse("{}: a dataset holds {} records at most; take a sample", reader->place_of(record),
               kMostRecords);
      }
      dataset.names.push_back(record.name);
      dataset.sequences.push_back(record.bases);
      dataset.labels.own().push_back(classes.add(*reader, record));
    }
  }
  dataset.classes = classes.finish(dataset.labels.own());
  dataset.encoding = choice.over({.length = default_window(dataset.sequences)});
  dataset.overlaps = find_overlaps(dataset.sequences);
  return dataset;
}

}  // namespace hcnn

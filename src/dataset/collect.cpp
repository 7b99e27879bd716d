#include "hcnn/dataset/collect.hpp"

#include <algorithm>

#include "dataset/class_table.hpp"
#include "dataset/negatives.hpp"
#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

class Collector {
 public:
  Collector(const Inputs& inputs, const Collecting& options)
      : inputs_(inputs), options_(options), reader_(inputs, options.encoding.length) {}

  Dataset collect() && {
    for (Record record; reader_.next(record);) {
      if (options_.negatives_seed) require_positive(record);
      add(record, reader_.locus());
    }
    say(reader_.remark());
    if (options_.negatives_seed) add_negatives(*options_.negatives_seed);
    dataset_.classes = classes_.finish(dataset_.labels.own());
    const bool all_cut = std::ssize(loci_) == dataset_.records();
    if (all_cut) keep_chromosomes();
    dataset_.encoding = options_.encoding.over(
        {.length = all_cut ? reader_.width() : default_window(dataset_.sequences)});
    validate(dataset_.encoding);
    dataset_.overlaps = find_overlaps(dataset_.sequences);
    return std::move(dataset_);
  }

 private:
  void say(const std::string& text) const {
    if (options_.say && !text.empty()) options_.say(text);
  }

  void require_positive(Record& record) {
    if (!reader_.locus())
      refuse(
          "{}: --negatives needs positives as intervals, to keep clear of them; give BED and "
          "--genome",
          reader_.place_of(record));
    if (!reader_.has_labels()) record.label = kPositiveClass;
    files_.push_back(record.file);
  }

  void add(const Record& record, const std::optional<Locus>& locus) {
    require_label(reader_, record);
    require_kmer(record, options_.encoding.k.value_or(kDefaultK),
                 [&] { return reader_.place_of(record); });
    if (dataset_.records() == kMostRecords)
      refuse("{}: a dataset holds {} records at most; take a sample", reader_.place_of(record),
             kMostRecords);
    dataset_.names.push_back(record.name);
    dataset_.sequences.push_back(record.bases);
    dataset_.labels.own().push_back(classes_.add(reader_, record));
    if (const auto part = inputs_.files[record.file].part)
      dataset_.parts.own().push_back(static_cast<std::uint8_t>(*part));
    if (locus) loci_.push_back(*locus);
  }

  void add_negatives(std::uint64_t seed) {
    const Genome& genome = *reader_.genome();
    const std::vector<Locus> negatives = draw_negatives(
        genome, loci_, dataset_.sequences, reader_.width(), Random(Purpose::negatives, {seed}));
    double of_positives = 0;
    double of_negatives = 0;
    for (std::size_t i = 0; i < negatives.size(); ++i) {
      const auto& [chromosome, range] = negatives[i];
      const Record record{
          .name = std::format("{}:{}-{}", genome.names().all()[chromosome], range.begin, range.end),
          .bases = genome.bases(chromosome, range),
          .label = kNegativeClass,
          .file = files_[i]};
      of_positives += gc_share(dataset_.sequences[i]);
      of_negatives += gc_share(record.bases);
      add(record, negatives[i]);
    }
    const double scale = 100 / static_cast<double>(negatives.size());
    say(std::format("Drew {} negatives with {:.1f}% GC; the positives have {:.1f}%",
                    negatives.size(), scale * of_negatives, scale * of_positives));
  }

  void keep_chromosomes() {
    for (const std::string& name : reader_.genome()->names().all())
      dataset_.chromosome_names.push_back(name);
    for (const Locus& locus : loci_) dataset_.chromosomes.own().push_back(locus.chromosome);
  }

  const Inputs& inputs_;
  const Collecting& options_;
  InputReader reader_;
  Dataset dataset_;
  ClassTable classes_;
  std::vector<Locus> loci_;
  std::vector<std::size_t>
      files_;  // of each positive, whose part of a given split its negative joins
};

}  // namespace

int default_window(const Texts& sequences) {
  std::vector<std::int64_t> lengths(sequences.size());
  for (std::int64_t i = 0; i < sequences.size(); ++i) lengths[i] = std::ssize(sequences[i]);
  std::ranges::sort(lengths);
  const std::int64_t usual = lengths[(lengths.size() - 1) * 3 / 4];
  const std::int64_t length = lengths.back() <= usual * 3 / 2 ? lengths.back() : usual;
  return static_cast<int>(std::min<std::int64_t>(length, kLongestDefaultWindow));
}

Dataset collect_dataset(const Inputs& inputs, const Collecting& options) {
  validate(options.encoding.over({.length = kLongestWindow}));
  return Collector(inputs, options).collect();
}

}  // namespace hcnn

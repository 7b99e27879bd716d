#include "hcnn/dataset/folds.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "dataset/units.hpp"
#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

enum class Role : std::uint8_t { training, validation, test, left_out };

// A twentieth, but more of a small dataset, whose accuracy would be too noisy to stop on.
double validation_share(std::int64_t records) {
  constexpr double kEnoughRecords = 300;
  return std::clamp(kEnoughRecords / static_cast<double>(records), 0.05, 0.2);
}

// Leaves out each record of a lower role that overlaps one of role `held_out`.
void shield(const Overlaps& overlaps, Role held_out, std::vector<Role>& roles) {
  for (std::int64_t set = 0; set < overlaps.sets.size(); ++set) {
    const auto records = overlaps.sets[set];
    if (std::ranges::none_of(records,
                             [&](std::int32_t record) { return roles[record] == held_out; }))
      continue;
    for (const std::int32_t record : records) {
      if (roles[record] < held_out) roles[record] = Role::left_out;
    }
  }
}

Units chromosome_units(const Dataset& dataset, int folds) {
  if (dataset.chromosomes.empty())
    refuse(
        "--split chromosome needs a dataset that was cut from a genome; encode it from BED files");
  std::map<std::int32_t, std::vector<std::int32_t>> records;
  for (std::int32_t record = 0; record < dataset.records(); ++record)
    records[dataset.chromosomes[record]].push_back(record);
  if (std::ssize(records) < folds)
    refuse("{} chromosomes are fewer than the {} folds; give fewer --folds", records.size(), folds);
  Units units;
  for (const auto& [chromosome, list] : records) units.push_back(list);
  return units;
}

// Each record's fold.
std::vector<int> deal_folds(const Dataset& dataset, const Units& units, const FoldRule& rule) {
  std::vector<std::int32_t> all(units.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<int> of_unit = deal(dataset, units, all, std::vector<double>(rule.folds, 1),
                                        Random(Purpose::folds, {rule.seed}));
  std::vector<int> of_record(dataset.records());
  for (const std::int32_t unit : all) {
    for (const std::int32_t record : units[unit]) of_record[record] = of_unit[unit];
  }
  return of_record;
}

void check_usable(const Dataset& dataset, const Fold& fold, int index) {
  const bool two_classes = std::ranges::any_of(fold.training, [&](std::int32_t record) {
    return dataset.labels[record] != dataset.labels[fold.training.front()];
  });
  if (two_classes && !fold.validation.empty() && !fold.test.empty()) return;
  const std::string problem = std::format(
      "fold {} would have {} training records{}, {} validation and {} test records", index,
      fold.training.size(), two_classes || fold.training.empty() ? "" : " of one class",
      fold.validation.size(), fold.test.size());
  if (fold.left_out == 0) refuse("{}; give more records of each class, or fewer --folds", problem);
  refuse(
      "{}, since {} others share {} bases with held-out records; trim what they have in common "
      "(an adapter?), or use --split random",
      problem, fold.left_out, kOverlapBases);
}

}  // namespace

Folds::Folds(const Dataset& dataset, const FoldRule& rule) : dataset_(&dataset), rule_(rule) {
  if (dataset.records() < rule.folds) {
    refuse("{} records are fewer than the {} folds; give more records, or fewer --folds",
           dataset.records(), rule.folds);
  }
  const std::int64_t half_a_fold = std::max<std::int64_t>(1, dataset.records() / rule.folds / 2);
  units_ = rule.split == Split::random ? single_records(dataset.records())
                                       : overlap_units(dataset.overlaps, half_a_fold);
  if (rule.split == Split::given) {
    if (dataset.parts.empty())
      refuse("--split given needs a dataset that was encoded with --train and --test");
    rule_.halve_held_out = false;
    for (const std::uint8_t part : dataset.parts)
      record_fold_.push_back(Part{part} == Part::test ? 0 : -1);
  } else if (rule.split == Split::chromosome) {
    record_fold_ = deal_folds(dataset, chromosome_units(dataset, rule.folds), rule);
  } else {
    record_fold_ = deal_folds(dataset, units_, rule);
  }
}

Fold Folds::fold(int index) const {
  std::vector<Role> roles(dataset_->records());
  for (std::int32_t record = 0; record < dataset_->records(); ++record) {
    const bool validates =
        rule_.split == Split::given && Part{dataset_->parts[record]} == Part::validation;
    roles[record] = record_fold_[record] == index ? Role::test
                    : validates                   ? Role::validation
                                                  : Role::training;
  }
  if (std::ranges::count(roles, Role::validation) == 0) {
    const Role donor = rule_.halve_held_out ? Role::test : Role::training;
    std::vector<std::int32_t> donors;  // the units that validation is drawn from
    for (std::int32_t unit = 0; unit < units_.size(); ++unit) {
      if (roles[units_[unit].front()] == donor) donors.push_back(unit);
    }
    const double share = rule_.halve_held_out ? 0.5 : validation_share(dataset_->records());
    const std::vector<int> parts =
        deal(*dataset_, units_, donors, {1 - share, share},
             Random(Purpose::folds, {rule_.seed, static_cast<std::uint64_t>(index)}));
    for (std::size_t i = 0; i < donors.size(); ++i) {
      for (const std::int32_t record : units_[donors[i]]) {
        if (parts[i] == 1 && roles[record] == donor) roles[record] = Role::validation;
      }
    }
  }
  if (rule_.split == Split::overlap_free || rule_.split == Split::chromosome) {
    shield(dataset_->overlaps, Role::test, roles);
    shield(dataset_->overlaps, Role::validation, roles);
  }

  Fold fold;
  for (std::int32_t record = 0; record < dataset_->records(); ++record) {
    switch (roles[record]) {
      case Role::training:
        fold.training.push_back(record);
        break;
      case Role::validation:
        fold.validation.push_back(record);
        break;
      case Role::test:
        fold.test.push_back(record);
        break;
      case Role::left_out:
        ++fold.left_out;
        break;
    }
  }
  check_usable(*dataset_, fold, index);
  return fold;
}

}  // namespace hcnn

#include "hcnn/dataset/folds.hpp"

#include <algorithm>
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
  std::vector<std::int32_t> all(units_.size());
  std::iota(all.begin(), all.end(), 0);
  unit_fold_ = deal(dataset, units_, all, std::vector<double>(rule.folds, 1),
                    Random(Purpose::folds, {rule.seed}));
}

Fold Folds::fold(int index) const {
  std::vector<Role> roles(dataset_->records(), Role::training);
  const auto assign = [&](std::int32_t unit, Role role) {
    for (const std::int32_t record : units_[unit]) roles[record] = role;
  };
  std::vector<std::int32_t> donors;  // the units that validation is drawn from
  for (std::int32_t unit = 0; unit < units_.size(); ++unit) {
    const bool held_out = unit_fold_[unit] == index;
    if (held_out) assign(unit, Role::test);
    if (held_out == rule_.halve_held_out) donors.push_back(unit);
  }
  const double share = rule_.halve_held_out ? 0.5 : validation_share(dataset_->records());
  const std::vector<int> parts =
      deal(*dataset_, units_, donors, {1 - share, share},
           Random(Purpose::folds, {rule_.seed, static_cast<std::uint64_t>(index)}));
  for (std::size_t i = 0; i < donors.size(); ++i) {
    if (parts[i] == 1) assign(donors[i], Role::validation);
  }
  if (rule_.split == Split::overlap_free) {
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

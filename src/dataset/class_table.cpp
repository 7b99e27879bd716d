#include "dataset/class_table.hpp"

#include <algorithm>
#include <array>

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <regex>

#include "hcnn/base/error.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

constexpr std::string_view kNotClasses =
    "they look like names or measurements; give each record a class (--label-column picks the "
    "column)";

bool marks_missing_value(std::string_view label) {
  constexpr std::array kMarks{"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "."};
  return std::ranges::find(kMarks, lower_case(label)) != kMarks.end();
}

// Class names are written to JSON, which must be UTF-8.
bool is_utf8(const std::string& text) {
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

bool has_combining_accent(std::string_view label) {
  return label.find('\xCC') != std::string_view::npos;
}

// With one mark for each accented letter, whether that is stored whole or with its accents apart.
std::string masked(const std::string& label) {
  static const std::regex kAccented(R"([A-Za-z](\xCC[\x80-\xBF]){1,4})");
  static const std::regex kWide(R"([\xC2-\xF4][\x80-\xBF]{1,3})");
  return std::regex_replace(std::regex_replace(label, kAccented, "\n"), kWide, "\n");
}

}  // namespace

std::int32_t ClassTable::add(const RecordReader& reader, const Record& record) {
  const auto [entry, is_new] = numbers_.try_emplace(lower_case(record.label), classes_.size());
  if (is_new) {
    const std::string place = reader.place_of(record);
    if (classes_.size() == kMostClasses) {
      refuse("{}: there are over {} different labels, and {}", place, kMostClasses, kNotClasses);
    }
    if (!is_utf8(record.label)) {
      refuse("{}: the label {} is not UTF-8; save the file as UTF-8", place, shown(record.label));
    }
    classes_.push_back({.name = record.label, .first_place = place});
  }
  Class& known = classes_[entry->second];
  if (known.name != record.label) {
    refuse(
        "{}: the label {} differs only in case from {} ({}); spell one class one way, or rename "
        "one",
        reader.place_of(record), shown(record.label), shown(known.name), known.first_place);
  }
  ++known.records;
  return entry->second;
}

void ClassTable::check(const std::vector<std::int32_t>& labels) const {
  const Class& first = classes_.front();
  if (classes_.size() == 1) {
    refuse(
        "{}: this record and all others have the one class {}; give records of two classes or more",
        first.first_place, shown(first.name));
  }
  constexpr std::size_t kFewRecords = 20;
  if (labels.size() > kFewRecords && classes_.size() * 2 > labels.size()) {
    refuse("{}: {} records have {} different labels, and {}", first.first_place, labels.size(),
           classes_.size(), kNotClasses);
  }
  // Among words, NA or "none" may well be a class. Among numbers it is a hole.
  const auto is_mark = [](const Class& entry) { return marks_missing_value(entry.name); };
  const auto numbers = std::ranges::count_if(
      classes_, [](const Class& entry) { return as_number(entry.name).has_value(); });
  const auto marks = std::ranges::count_if(classes_, is_mark);
  if (marks > 0 && numbers > 0 && marks + numbers == std::ssize(classes_)) {
    const Class& mark = *std::ranges::find_if(classes_, is_mark);
    refuse("{}: the label is missing ({}); add it or remove the record", mark.first_place,
           shown(mark.name));
  }
  check_spellings(labels.back(), numbers);
}

void ClassTable::check_spellings(std::int32_t last_label, std::int64_t numbers) const {
  std::unordered_map<std::string, const Class*> composed;
  for (const Class& entry : classes_) {
    if (!has_combining_accent(entry.name)) composed.try_emplace(masked(entry.name), &entry);
  }
  for (const Class& entry : classes_) {
    if (has_combining_accent(entry.name)) {
      if (const auto twin = composed.find(masked(entry.name)); twin != composed.end()) {
        refuse(
            "{}: the label {} differs from {} ({}) only in how its accents are stored; spell one "
            "class one way",
            entry.first_place, shown(entry.name), shown(twin->second->name),
            twin->second->first_place);
      }
    }
    if (entry.records > 1) continue;
    if (numbers > 1 && numbers + 1 == std::ssize(classes_) && !as_number(entry.name)) {
      refuse("{}: the label {} is the only one that is not a number; correct it", entry.first_place,
             shown(entry.name));
    }
    const bool is_last = &entry == &classes_[last_label];
    for (const Class& other : classes_) {
      const bool cut = is_last && other.name.starts_with(entry.name);
      if (other.records > 1 && (cut || entry.name == other.name + '.')) {
        refuse("{}: the label {} occurs nowhere else and looks like a {} {}; correct it",
               entry.first_place, shown(entry.name), cut ? "truncated" : "mistyped",
               shown(other.name));
      }
    }
  }
}

std::vector<std::string> ClassTable::finish(std::vector<std::int32_t>& labels) const {
  check(labels);
  std::vector<std::string> names(classes_.size());
  std::ranges::transform(classes_, names.begin(), &Class::name);
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair(as_number(name).value_or(HUGE_VAL), name);
  });
  std::vector<std::int32_t> renumbered(names.size());
  for (std::int32_t i = 0; i < std::ssize(names); ++i)
    renumbered[numbers_.at(lower_case(names[i]))] = i;
  for (std::int32_t& label : labels) label = renumbered[label];
  return names;
}

}  // namespace hcnn

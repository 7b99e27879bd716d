#include "hcnn/io/chromosome_names.hpp"

#include <array>
#include <span>

#include "hcnn/base/names.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

// The key in the other kind of numerals, or an empty one.
std::string in_other_numerals(const std::string& key) {
  constexpr std::array kUnits{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"};
  for (int number = 1; number < 40; ++number) {
    std::string roman = std::string(number / 10, 'x') + kUnits[number % 10];
    if (key == std::to_string(number)) return roman;
    if (key == roman) return std::to_string(number);
  }
  return "";
}

}  // namespace

std::string chromosome_key(std::string_view name) {
  std::string key = lower_case(name);
  for (const std::string_view prefix : {"chromosome", "chr", "_"}) {
    if (key.starts_with(prefix)) key.erase(0, prefix.size());
  }
  while (key.size() > 1 && key.front() == '0') key.erase(0, 1);
  return key == "mt" || key == "mito" ? "m" : key;
}

void ChromosomeNames::add(const std::string& name, const std::string& place) {
  const auto number = static_cast<int>(names_.size());
  if (!by_name_.emplace(name, number).second)
    refuse("{}: a second chromosome is called {}; rename or remove one", place, shown(name));
  by_key_[chromosome_key(name)].push_back(number);
  names_.push_back(name);
}

std::optional<int> ChromosomeNames::find(const std::string& name) const {
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
  const std::string key = chromosome_key(name);
  if (const auto alike = by_key_.find(key); alike != by_key_.end()) {
    if (alike->second.size() == 1) return alike->second.front();
    refuse("{} could be the genome's {} or {}; spell it as the genome does", shown(name),
           shown(names_[alike->second[0]]), shown(names_[alike->second[1]]));
  }
  // A lone X is a sex chromosome, and no sign of Roman numerals.
  const std::string other = in_other_numerals(key);
  const bool by_x_alone = (key == "x" || other == "x") && !by_key_.contains("ix");
  if (const auto found = by_key_.find(other);
      !other.empty() && !by_x_alone && found != by_key_.end()) {
    refuse(
        "the genome has no {} but has {}: one file has Roman numerals and the other Arabic; "
        "rename the chromosomes of one, if they are of the same assembly",
        shown(name), shown(names_[found->second.front()]));
  }
  return std::nullopt;
}

int ChromosomeNames::at(const std::string& name) const {
  if (const std::optional<int> found = find(name)) return *found;
  refuse(
      "the genome has no chromosome {} (it has {}); give the matching genome, or remove the line",
      shown(name),
      shown(joined(std::span(names_).first(std::min<std::size_t>(names_.size(), 20)))));
}

}  // namespace hcnn

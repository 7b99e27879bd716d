// The names by which users and files spell the values of an enum.
#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "hcnn/base/error.hpp"

namespace hcnn {

// An enum takes part by declaring beside it `constexpr auto names_of(Enum)`, its names in order.
template <class Enum>
concept Named = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <Named Enum>
std::string name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <Named Enum>
std::vector<std::string> names_in(const std::set<Enum>& values) {
  std::vector<std::string> names(values.size());
  std::transform(values.begin(), values.end(), names.begin(), name_of<Enum>);
  return names;
}

template <class Texts>
std::string joined(const Texts& texts, std::string_view separator = ", ") {
  std::string result;
  std::string_view before;
  for (const auto& text : texts) {
    result.append(before).append(text);
    before = separator;
  }
  return result;
}

template <Named Enum>
Enum from_name(std::string_view name) {
  constexpr auto kNames = names_of(Enum{});
  const auto found = std::find(kNames.begin(), kNames.end(), name);
  if (found == kNames.end()) refuse("{} is not one of {}", shown(name), joined(kNames));
  return static_cast<Enum>(found - kNames.begin());
}

}  // namespace hcnn

#include "hcnn/io/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace hcnn {

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 3> kBlanks{" ", "\t", "\u00a0"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : kBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::optional<double> as_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::int64_t> as_position(std::string_view text) {
  constexpr double kLargest = 1e12;
  const double number = as_number(text).value_or(-1);
  // 12.000 may be twelve thousand.
  const bool grouped = text.size() > 4 && text[text.size() - 4] == '.';
  if (number < 0 || number > kLargest || number != std::trunc(number) || grouped)
    return std::nullopt;
  return static_cast<std::int64_t>(number);
}

std::string clean_name(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' '; }, ' ');
  return std::string(trimmed(name));
}

std::string clean_label(std::string_view text) {
  constexpr double kLargest = 1e9;
  std::string label = clean_name(text);
  if (label.find_first_of(".+") == std::string::npos) return label;
  const std::optional<double> number = as_number(label);
  const bool whole = number && *number == std::trunc(*number) && std::abs(*number) < kLargest;
  return whole ? std::to_string(static_cast<int>(*number)) : label;
}

}  // namespace hcnn

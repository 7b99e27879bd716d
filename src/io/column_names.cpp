#include "io/column_names.hpp"

#include <algorithm>

#include "hcnn/io/text.hpp"

namespace hcnn {

std::string plain_name(std::string_view cell) {
  std::string name = lower_case(cell);
  std::erase_if(name, [](char letter) {
    return std::string_view(" _-#.").find(letter) != std::string_view::npos;
  });
  return name;
}

std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       const std::string& given,
                                       std::span<const char* const> usual) {
  const std::array only{given.c_str()};
  for (const char* name : given.empty() ? usual : only) {
    const auto found = std::ranges::find(header, plain_name(name), plain_name);
    if (found != header.end()) return found - header.begin();
  }
  const std::int64_t number = as_position(given).value_or(0);
  return number > 0 ? std::optional<std::size_t>(number - 1) : std::nullopt;
}

bool repeat_like_labels(std::vector<std::string> texts) {
  const std::size_t count = texts.size();
  std::ranges::sort(texts);
  const auto distinct =
      static_cast<std::size_t>(std::ranges::unique(texts).begin() - texts.begin());
  return count <= 20 ? distinct < count : 4 * distinct <= count;
}

}  // namespace hcnn

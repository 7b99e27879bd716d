// Reading pieces of users' text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hcnn {

// `text` without the blanks around it.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);

// The finite number that is the whole of `text`.
std::optional<double> as_number(std::string_view text);

}  // namespace hcnn

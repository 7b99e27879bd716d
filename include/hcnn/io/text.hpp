// Reading pieces of users' text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hcnn {

// `text` without the blanks around it.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);

// The finite number that is the whole of `text`.
std::optional<double> as_number(std::string_view text);

// The same for a place on a chromosome: whole, and from 0. R writes one as 1e+05.
std::optional<std::int64_t> as_position(std::string_view text);

// Trimmed, and with spaces for the tabs and line ends that would break a plain table.
std::string clean_name(std::string_view text);

// The same, and 1 for the 1.0 or 1e+00 of spreadsheets. A label such as 01 or 1E5 stays.
std::string clean_label(std::string_view text);

}  // namespace hcnn

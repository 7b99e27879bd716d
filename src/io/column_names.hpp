// Finding a column by its usual names, or by what the user calls it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hcnn {

// In order of preference, as plain_name() gives them.
inline constexpr std::array kSequenceNames{"sequence", "sequences",   "seq",
                                           "dna",      "dnasequence", "bases"};
inline constexpr std::array kLabelNames{"label", "labels", "class", "target", "category", "y"};
inline constexpr std::array kIdNames{"id", "name", "seqid", "sequenceid", "seqname", "identifier"};

std::string plain_name(std::string_view cell);

// `given` is a name or, failing that, a number from 1, which is not checked against the header. If
// it is empty, the `usual` names are tried.
std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       const std::string& given,
                                       std::span<const char* const> usual);

// Whether texts repeat as labels do, and names do not.
bool repeat_like_labels(std::vector<std::string> texts);

}  // namespace hcnn

#include "io/header_labels.hpp"

#include "hcnn/io/text.hpp"
#include "io/column_names.hpp"

namespace hcnn {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

std::optional<std::string_view> named_label(std::string_view header) {
  constexpr std::string_view kBreaks = " \t|;[]";
  if (header.find('=') == kNone) return std::nullopt;
  const std::string lower = lower_case(header);
  for (const std::string_view key : {"label=", "class="}) {
    for (std::size_t at = lower.find(key); at != kNone; at = lower.find(key, at + 1)) {
      if (at > 0 && kBreaks.find(lower[at - 1]) == kNone) continue;
      // A value may have spaces, so it runs up to the word that is the next field's name.
      std::string_view value = header.substr(at + key.size());
      value = value.substr(0, value.find_first_of(kBreaks.substr(1)));
      return value.find('=') == kNone ? value : value.substr(0, value.rfind(' ', value.find('=')));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view label_in_header(std::string_view header) {
  if (const auto named = named_label(header)) return *named;
  return header.rfind('|') == kNone ? "" : header.substr(header.rfind('|') + 1);
}

bool headers_hold_labels(const std::vector<std::string>& headers) {
  std::vector<std::string> labels;
  for (const std::string& header : headers) {
    if (named_label(header)) return true;
    if (!label_in_header(header).empty()) labels.push_back(clean_label(label_in_header(header)));
  }
  constexpr std::size_t kTooFewToTell = 8;
  return 2 * labels.size() > headers.size() &&
         (labels.size() <= kTooFewToTell || repeat_like_labels(labels));
}

}  // namespace hcnn

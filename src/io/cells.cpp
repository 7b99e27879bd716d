#include "io/cells.hpp"

#include <algorithm>

#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// Appends the text of the cell whose opening quote is at `open`. Returns its closing quote's place.
std::size_t unquote(std::string_view row, std::size_t open, std::string& cell) {
  for (std::size_t start = open + 1;;) {
    const std::size_t quote = row.find('"', start);
    if (quote == kNone) return kNone;
    cell += row.substr(start, quote - start);
    if (!row.substr(quote).starts_with("\"\"")) return quote;
    cell += '"';
    start = quote + 2;
  }
}

}  // namespace

Quotes split_cells(std::string_view row, char separator, std::vector<std::string>& cells,
                   std::size_t most) {
  cells.clear();
  Quotes quotes = Quotes::clean;
  for (std::size_t start = 0; start <= row.size() && cells.size() <= most;) {
    const std::size_t first = row.find_first_not_of(' ', start);
    const bool quoted = first != kNone && row[first] == '"';
    std::string inside;
    const std::size_t close = quoted ? unquote(row, first, inside) : start;
    if (close == kNone) return Quotes::open;
    const std::size_t end = std::min(row.find(separator, close), row.size());
    if (quoted && trimmed(row.substr(close + 1, end - close - 1)).empty()) {
      cells.emplace_back(trimmed(inside));
    } else {
      cells.emplace_back(trimmed(row.substr(start, end - start)));
      if (quoted) quotes = Quotes::stray;
    }
    start = end + 1;
  }
  return quotes;
}

void split_row(std::string_view row, char separator, std::vector<std::string>& cells,
               std::size_t most) {
  if (separator == ' ') {
    std::string spaced = clean_name(row);
    const auto both_spaces = [](char one, char other) { return one == ' ' && other == ' '; };
    spaced.erase(std::ranges::unique(spaced, both_spaces).begin(), spaced.end());
    split_cells(spaced, separator, cells, most);
  } else {
    split_cells(row, separator, cells, most);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace hcnn

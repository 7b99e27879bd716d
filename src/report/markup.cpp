#include "report/markup.hpp"

#include <format>

namespace hcnn {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    result += special ? std::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return result;
}

std::string as_html(const Table& table) {
  std::string html =
      std::format("<div class=\"scroll\"><table><caption>{}</caption>\n", escaped(table.title));
  std::string_view tag = "th";
  for (const TextRow& row : table.rows) {
    html += "<tr>";
    for (const std::string& cell : row) html += std::format("<{0}>{1}</{0}>", tag, escaped(cell));
    html += "</tr>\n";
    tag = "td";
  }
  return html + std::format("</table></div><p class=\"note\">{}</p>\n", escaped(table.note));
}

}  // namespace hcnn

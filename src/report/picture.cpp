#include "hcnn/report/picture.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "report/markup.hpp"

namespace hcnn {

std::string draw_window(std::string_view title, std::string_view bases, const Encoding& encoding) {
  constexpr int kCell = 24;
  constexpr int kMargin = 12;
  constexpr int kTop = 36;
  constexpr std::array kColours{"#7fcf9f", "#86b6e8", "#f5cf6b", "#f09a8d", "#e8ebee"};
  constexpr std::array kMeanings{"A", "C", "G", "T", "empty"};
  const Layout layout = encoding.layout();
  const auto square = [](int x, int y, int side, const char* colour, std::string_view tip) {
    return std::format(
               R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" fill="{3}"><title>{4}</title></rect>)",
               x, y, side, colour, tip) +
           '\n';
  };

  std::string body = std::format(
      R"(<text x="{}" y="22" font-weight="600">{}</text><rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>)",
      kMargin, escaped(title), kMargin, kTop, layout.width * kCell, layout.height * kCell,
      kColours.back());
  std::string path;
  for (int start = 0; start + encoding.k <= std::ssize(bases); ++start) {
    const int x = kMargin + layout.pixel[start] % layout.width * kCell;
    const int y = kTop + layout.pixel[start] / layout.width * kCell;
    body += square(x, y, kCell,
                   kColours.at(kmer_pixel(&bases[start], encoding.k) >> 2 * (encoding.k - 1)),
                   std::format("{} at {}", bases.substr(start, encoding.k), start + 1));
    path += std::format("{}{} {}", path.empty() ? 'M' : 'L', x + kCell / 2, y + kCell / 2);
  }
  body += std::format(
      R"(<path d="{}" fill="none" stroke="#28323c" pointer-events="none"/><circle cx="{}" cy="{}" r="4"/>)",
      path, kMargin + kCell / 2, kTop + kCell / 2);
  const int bottom = kTop + layout.height * kCell;
  for (int i = 0; i < std::ssize(kColours); ++i) {
    body += square(kMargin + 48 * i, bottom + 10, 14, kColours[i], kMeanings[i]) +
            std::format(R"(<text x="{}" y="{}">{}</text>)", kMargin + 48 * i + 19, bottom + 22,
                        kMeanings[i]);
  }
  const int width =
      2 * kMargin + std::max({layout.width * kCell, 8 * static_cast<int>(title.size()), 260});
  return std::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="13" fill="#28323c">{}</svg>)",
             width, bottom + 34, body) +
         '\n';
}

}  // namespace hcnn

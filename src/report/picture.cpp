#include "hcnn/report/picture.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <numeric>

#include "report/markup.hpp"

namespace hcnn {
namespace {

constexpr const char* kEmpty = "#e8ebee";

struct Shade {
  std::string colour;
  std::string meaning;
};

// `shade_of` takes the place of a k-mer.
std::string draw_pixels(std::string_view title, std::int64_t kmers, const Layout& layout,
                        const std::function<Shade(int)>& shade_of,
                        const std::vector<Shade>& legend) {
  constexpr int kCell = 24;
  constexpr int kMargin = 12;
  constexpr int kTop = 36;
  const auto square = [](int x, int y, int side, const Shade& shade) {
    return std::format(
               R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" fill="{3}"><title>{4}</title></rect>)",
               x, y, side, shade.colour, shade.meaning) +
           '\n';
  };

  std::string body = std::format(
      R"(<text x="{}" y="22" font-weight="600">{}</text><rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>)",
      kMargin, escaped(title), kMargin, kTop, layout.width * kCell, layout.height * kCell, kEmpty);
  std::string path;
  for (int start = 0; start < kmers; ++start) {
    const int x = kMargin + layout.pixel[start] % layout.width * kCell;
    const int y = kTop + layout.pixel[start] / layout.width * kCell;
    body += square(x, y, kCell, shade_of(start));
    path += std::format("{}{} {}", path.empty() ? 'M' : 'L', x + kCell / 2, y + kCell / 2);
  }
  body += std::format(
      R"(<path d="{}" fill="none" stroke="#28323c" pointer-events="none"/><circle cx="{}" cy="{}" r="4"/>)",
      path, kMargin + kCell / 2, kTop + kCell / 2);
  const int bottom = kTop + layout.height * kCell;
  int x = kMargin;
  for (const Shade& shade : legend) {
    body += square(x, bottom + 10, 14, shade) +
            std::format(R"(<text x="{}" y="{}">{}</text>)", x + 19, bottom + 22, shade.meaning);
    x += 40 + 8 * static_cast<int>(shade.meaning.size());
  }
  const int width =
      2 * kMargin + std::max({layout.width * kCell, 8 * static_cast<int>(title.size()), x});
  return std::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="13" fill="#28323c">{}</svg>)",
             width, bottom + 34, body) +
         '\n';
}

// From blue at -1 through white to red at 1.
std::string heat(double share) {
  const std::array end = share < 0 ? std::array{33.0, 102.0, 172.0} : std::array{214.0, 47.0, 39.0};
  std::string colour = "#";
  for (const double part : end)
    colour += std::format("{:02x}", std::lround(std::lerp(255, part, std::abs(share))));
  return colour;
}

}  // namespace

std::string draw_window(std::string_view title, std::string_view bases, const Encoding& encoding) {
  const std::vector<Shade> legend{
      {"#7fcf9f", "A"}, {"#86b6e8", "C"}, {"#f5cf6b", "G"}, {"#f09a8d", "T"}, {kEmpty, "empty"}};
  const auto shade_of = [&](int start) {
    return Shade{legend.at(kmer_pixel(&bases[start], encoding.k) >> 2 * (encoding.k - 1)).colour,
                 std::format("{} at {}", bases.substr(start, encoding.k), start + 1)};
  };
  return draw_pixels(title, std::ssize(bases) - encoding.k + 1, encoding.layout(), shade_of,
                     legend);
}

std::string draw_importance(std::string_view title, std::string_view bases,
                            std::span<const float> importance, const Encoding& encoding,
                            std::int64_t offset) {
  std::vector<double> means(bases.size() - encoding.k + 1);
  double most = 1e-6;
  for (std::size_t start = 0; start < means.size(); ++start) {
    const auto of_kmer = importance.subspan(start, encoding.k);
    means[start] = std::accumulate(of_kmer.begin(), of_kmer.end(), 0.0) / encoding.k;
    most = std::max(most, std::abs(means[start]));
  }
  const auto shade_of = [&](int start) {
    return Shade{heat(means[start] / most),
                 std::format("{} at {}: {:.3g}", bases.substr(start, encoding.k),
                             offset + start + 1, means[start])};
  };
  return draw_pixels(title, std::ssize(means), encoding.layout(), shade_of,
                     {{heat(1), std::format("for: {:.3g}", most)},
                      {heat(-1), std::format("against: {:.3g}", -most)}});
}

}  // namespace hcnn

#include "hcnn/report/logo.hpp"

#include <algorithm>
#include <format>

#include "hcnn/sequence/alphabet.hpp"
#include "report/markup.hpp"

namespace hcnn {
namespace {

// Outlines in a square of side 10 that stands on y = 0, so that no font is needed.
constexpr std::string_view kLetters = R"(<defs>
<path id="A" fill="#109648" fill-rule="evenodd" d="M0 0 3.9-10H6.1L10 0H7.7L6.9-2.3H3.1L2.3 0ZM3.7-3.9H6.3L5-7.6Z"/>
<path id="C" fill="#255c99" d="M9.7-7.2A5 5 0 1 0 9.7-2.8L7.8-3.6A3 3.3 0 1 1 7.8-6.4Z"/>
<path id="G" fill="#e69f00" d="M9.7-7.2A5 5 0 1 0 9.9-2.6V-5.1H5.2V-3.6H7.8A3 3.3 0 1 1 7.8-6.4Z"/>
<path id="T" fill="#d62839" d="M0-10H10V-8.3H6.1V0H3.9V-8.3H0Z"/>
<path id="N" fill="#9aa3ad" d="M0 0V-10H2.2L7.9-3.4V-10H10V0H7.8L2.1-6.6V0Z"/>
</defs>
)";

}  // namespace

std::string draw_logo(std::string_view title, std::string_view bases,
                      std::span<const float> importance, std::int64_t offset) {
  constexpr int kInRow = 100;
  constexpr int kPitch = 11;
  constexpr int kLeft = 56;
  constexpr double kTall = 90;
  const double high = std::max(1e-6F, std::ranges::max(importance));
  const double low = std::min(0.0F, std::ranges::min(importance));
  const double scale = kTall / (high - low);
  std::string body;
  double line = 0;
  for (int place = 0; place < std::ssize(bases); ++place) {
    const int x = kLeft + place % kInRow * kPitch;
    if (place % kInRow == 0) {
      const int row = place / kInRow;
      line = 40 + row * (kTall + 34) + high * scale;
      body += std::format(R"(<path d="M{0} {1:.1f}V{2:.1f}h{3}" fill="none" stroke="#9aa3ad"/>)"
                          R"(<text x="{4}" y="{5:.1f}" text-anchor="end">{6:.3g}</text>)",
                          kLeft - 2, line - high * scale, line,
                          std::min<std::int64_t>(kInRow, std::ssize(bases) - place) * kPitch + 2,
                          kLeft - 6, line - high * scale + 8, high);
    }
    if ((offset + place + 1) % 10 == 0) {
      body += std::format(R"(<text x="{}" y="{:.1f}" text-anchor="middle">{}</text>)",
                          x + kPitch / 2, line - low * scale + 14, offset + place + 1);
    }
    const double height = importance[place] * scale;
    body +=
        std::format(R"svg(<use href="#{}" transform="translate({} {:.2f}) scale(1 {:.3f})"/>)svg",
                    is_base(bases[place]) ? bases[place] : 'N', x, line - std::min(0.0, height),
                    std::abs(height) / 10) +
        '\n';
  }
  return std::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{:.0f}" font-family="sans-serif" font-size="11" fill="#28323c">)"
             R"({}<text x="{}" y="22" font-size="13" font-weight="600">{}</text>{}</svg>)",
             kLeft + kInRow * kPitch + 20, line - low * scale + 28, kLetters, kLeft, escaped(title),
             body) +
         '\n';
}

}  // namespace hcnn

#include "report/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "report/markup.hpp"

namespace hcnn {
namespace {

constexpr int kLeft = 58;
constexpr int kRight = 16;
constexpr int kTop = 34;
constexpr int kBottom = 264;  // of the plot; the x axis and the legend lie below

// Okabe and Ito's colours, which colour-blind readers can tell apart.
std::string_view colour_of(const Series& series) {
  constexpr std::array kPalette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                "#e69f00", "#56b4e9", "#222222", "#8c7a00"};
  return series.colour < 0 ? "#9aa3ad" : kPalette[series.colour % kPalette.size()];
}

// A span of round numbers, and the pixels that it runs between.
struct Axis {
  double low, high, step, from, to;

  [[nodiscard]] double at(double value) const {
    return std::lerp(from, to, (value - low) / (high - low));
  }
  [[nodiscard]] int ticks() const { return static_cast<int>(std::lround((high - low) / step)) + 1; }
};

Axis axis_over(std::vector<double> values, double least_step, double from, double to) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) values = {0, 1};
  auto [low, high] = std::ranges::minmax(values);
  if (high - low < 1e-6) low = high - 1;
  double step = std::pow(10, std::floor(std::log10((high - low) / 6)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= (high - low) / step > 6.5 ? factor : 1;
  step = std::max(step, least_step);
  return {std::floor(low / step + 1e-9) * step, std::ceil(high / step - 1e-9) * step, step, from,
          to};
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return std::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string frame(const Chart& chart, const Axis& x, const Axis& y) {
  std::string svg = std::format(R"(<text x="{}" y="18" font-size="14" font-weight="600">{}</text>)",
                                kLeft, escaped(chart.title));
  for (int i = 0; i < y.ticks(); ++i) {
    const double value = y.low + i * y.step;
    svg += std::format(R"(<path d="M{} {:.1f}H{}" stroke="#e3e7eb"/>)", kLeft, y.at(value), x.to);
    svg += text_at(kLeft - 7, y.at(value) + 4, "end",
                   std::format("{:.5g}", std::round(value / y.step) * y.step + 0.0));
  }
  for (int i = 0; chart.categories.empty() && i < x.ticks(); ++i) {
    svg += text_at(x.at(x.low + i * x.step), kBottom + 17, "middle",
                   std::format("{:.5g}", x.low + i * x.step));
  }
  for (int i = 0; i < std::ssize(chart.categories); ++i)
    svg += text_at(x.at(i), kBottom + 17, "middle", chart.categories[i]);
  return svg + text_at((x.from + x.to) / 2, kBottom + 35, "middle", chart.x_label) +
         std::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                     text_at(-(y.from + y.to) / 2, 14, "middle", chart.y_label));
}

std::string drawn(const Series& series, const Axis& x, const Axis& y) {
  const bool dots = series.look == Series::Look::dots;
  std::string path;
  std::string circles;
  for (const Point& point : series.points) {
    if (std::isnan(point.y)) continue;
    if (!dots)
      path +=
          std::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x.at(point.x), y.at(point.y));
    if (dots)
      circles += std::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" stroke="#fff"/>)",
                             x.at(point.x), y.at(point.y));
    if (point.margin > 0)
      path += std::format("M{:.1f} {:.1f}V{:.1f}", x.at(point.x), y.at(point.y - point.margin),
                          y.at(point.y + point.margin));
  }
  constexpr std::array kStrokes{R"(stroke-width="2")", R"(stroke-width="1.3" opacity=".55")",
                                R"(stroke-dasharray="4 4")", R"(stroke-width="1.5")"};
  return std::format(R"(<g fill="{0}"><path d="{1}" fill="none" stroke="{0}" {2}/>{3}</g>)",
                     colour_of(series), path, kStrokes.at(static_cast<std::size_t>(series.look)),
                     circles) +
         '\n';
}

// Moves `y` to the legend's last line.
std::string legend(const Chart& chart, int& y) {
  constexpr int kLetterWidth = 7;
  std::string svg;
  int x = kLeft;
  for (const Series& series : chart.series) {
    if (series.name.empty()) continue;
    const int width = 30 + kLetterWidth * static_cast<int>(series.name.size());
    if (x > kLeft && x + width > chart.width) std::tie(x, y) = std::pair(kLeft, y + 17);
    svg += series.look == Series::Look::dots
               ? std::format(R"(<circle cx="{}" cy="{}" r="4" fill="{}"/>)", x + 8, y - 4,
                             colour_of(series))
               : std::format(R"(<path d="M{} {}h14" stroke="{}" stroke-width="2"/>)", x, y - 4,
                             colour_of(series));
    svg += text_at(x + 18, y, "start", series.name);
    x += width;
  }
  return svg;
}

}  // namespace

std::string as_svg(const Chart& chart) {
  std::vector<double> xs, ys;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.y, point.y - point.margin, point.y + point.margin});
    }
  }
  Axis x = axis_over(xs, chart.whole_x ? 1 : 0, kLeft, chart.width - kRight);
  if (!chart.categories.empty())
    std::tie(x.low, x.high) = std::pair(-0.5, static_cast<double>(chart.categories.size()) - 0.5);
  const Axis y = axis_over(ys, 0, kBottom, kTop);
  std::string body = frame(chart, x, y);
  for (const Series& series : chart.series) body += drawn(series, x, y);
  int last_line = kBottom + 56;
  body += legend(chart, last_line);
  return std::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" role="img" )"
             R"(font-family="sans-serif" font-size="12" fill="#28323c"><title>{2}</title>{3}</svg>)",
             chart.width, last_line + 10, escaped(chart.title), body) +
         '\n';
}

}  // namespace hcnn

// Line and dot charts as SVG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hcnn {

struct Point {
  double x = 0;
  double y = 0;       // a point whose y is NaN is not drawn
  double margin = 0;  // of a whisker above and below, if over 0
};

struct Series {
  enum class Look : std::uint8_t { line, faint_line, dashes, dots };

  std::string name;  // for the legend, which leaves out an empty one
  int colour = 0;    // from a palette; below 0 is grey
  Look look = Look::line;
  std::vector<Point> points;
};

// Axes span the points.
struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  std::vector<std::string> categories;  // if given, the x axis has these names at 0, 1, ...
  bool whole_x = false;                 // ticks only at whole numbers
  int width = 460;
};

std::string as_svg(const Chart& chart);

}  // namespace hcnn

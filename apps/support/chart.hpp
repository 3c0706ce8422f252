// Draws a small line chart as SVG.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace support {

struct Chart {
  struct Axis {
    std::string label;
    bool logarithmic = false;
  };
  using Point = std::pair<double, double>;
  struct Series {
    std::string name;
    std::vector<Point> line;
    std::vector<Point> marks;
  };

  // Returns the chart as SVG text. Points that cannot be drawn, such as NaN or zero on a
  // logarithmic axis, are left out. The legend is left out if there are too many series for it to
  // fit.
  std::string svg() const;

  std::string title;
  Axis x, y;
  std::vector<Series> series;
};

}  // namespace support

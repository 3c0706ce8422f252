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

  // Points that an axis cannot show are left out, and so is a legend that would not fit.
  std::string svg() const;

  std::string title;
  Axis x, y;
  std::vector<Series> series;
};

}  // namespace support

#include "fronts/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fronts {
namespace {

constexpr int kPanel = 240, kMargin = 20, kTop = 56, kLegend = 60;  // pixels
constexpr std::array kColours{"#0b1440", "#1d2f78", "#22549b", "#1f7ca6", "#27a39c",
                              "#5cc37f", "#a5d95e", "#e2e24f", "#fbee8a", "#fffbd9"};
constexpr int kBands = static_cast<int>(kColours.size());

// Draws one SVG path for each band of concentration. The path has a horizontal stroke for each run
// of cells in that band.
void draw_plane(std::string& svg, int extent, const double* u) {
  const auto band_at = [&](int cell) {
    return std::clamp(static_cast<int>(u[cell] * kBands), 0, kBands - 1);
  };
  for (int band = 0; band < kBands; ++band) {
    svg += fmt::format("<path stroke='{}' d='", kColours.at(band));
    for (int j = 0; j < extent; ++j) {
      for (int first = 0, end = 0; first < extent; first = end) {
        while (end < extent && band_at(j * extent + end) == band_at(j * extent + first)) ++end;
        if (band_at(j * extent + first) != band) continue;
        svg += fmt::format("M{} {:g}H{}", first, extent - j - 0.5, end);
      }
    }
    svg += "'/>\n";
  }
}

}  // namespace

std::string picture(Lattice lattice, const std::vector<std::vector<double>>& states,
                    double end_time) {
  const int panels = static_cast<int>(states.size());
  const int right = kMargin + panels * (kPanel + kMargin);
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n<text x='{}' y='24' "
      "font-size='15'>Concentration of X at z = 1/2, on {}&#179; cells</text>\n",
      right + kLegend, kTop + kPanel + kMargin, kMargin, lattice.extent);
  const int middle = lattice.extent / 2 * lattice.extent * lattice.extent;
  for (int panel = 0; panel < panels; ++panel) {
    const int left = kMargin + panel * (kPanel + kMargin);
    svg += fmt::format("<text x='{}' y='{}'>t = {:g}</text>\n", left, kTop - 8,
                       end_time * panel / (panels - 1));
    svg +=
        fmt::format("<g shape-rendering='crispEdges' transform='translate({} {}) scale({:g})'>\n",
                    left, kTop, 1.0 * kPanel / lattice.extent);
    draw_plane(svg, lattice.extent, &states[panel][middle]);
    svg += "</g>\n";
  }

  constexpr int kSwatch = kPanel / kBands;
  for (int band = 0; band < kBands; ++band) {
    svg += fmt::format("<rect x='{}' y='{}' width='16' height='{}' fill='{}'/>\n", right,
                       kTop + kPanel - (band + 1) * kSwatch, kSwatch, kColours.at(band));
  }
  for (const double mark : {0.0, 0.5, 1.0}) {
    svg += fmt::format("<text x='{}' y='{:g}'>{:g}</text>\n", right + 22,
                       kTop + (1 - mark) * kPanel + 4, mark);
  }
  return svg + "</svg>\n";
}

}  // namespace fronts

#include "fronts/picture.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace fronts {
namespace {

constexpr int kPanel = 240, kMargin = 20, kTop = 56, kLegend = 60;  // pixels
constexpr std::array kColours{"#0b1440", "#1d2f78", "#22549b", "#1f7ca6", "#27a39c",
                              "#5cc37f", "#a5d95e", "#e2e24f", "#fbee8a", "#fffbd9"};
constexpr int kBands = static_cast<int>(kColours.size());

// A path for each band of concentration, which strokes its runs of cells.
void draw_plane(std::ostream& svg, int side, const double* u) {
  const auto band_at = [&](int cell) {
    return std::clamp(static_cast<int>(u[cell] * kBands), 0, kBands - 1);
  };
  for (int band = 0; band < kBands; ++band) {
    svg << "<path stroke='" << kColours.at(band) << "' d='";
    for (int j = 0; j < side; ++j) {
      for (int first = 0, end = 0; first < side; first = end) {
        while (end < side && band_at(j * side + end) == band_at(j * side + first)) ++end;
        if (band_at(j * side + first) != band) continue;
        svg << 'M' << first << ' ' << side - j - 0.5 << 'H' << end;
      }
    }
    svg << "'/>\n";
  }
}

}  // namespace

std::string picture(Lattice lattice, const std::vector<std::vector<double>>& states,
                    double end_time) {
  const int panels = static_cast<int>(states.size());
  const int right = kMargin + panels * (kPanel + kMargin);
  std::ostringstream svg;
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << right + kLegend << "' height='"
      << kTop + kPanel + kMargin << "' font-family='sans-serif' font-size='13'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n"
      << "<text x='" << kMargin << "' y='24' font-size='15'>Concentration of X at z = 1/2, on "
      << lattice.side << "&#179; cells</text>\n";

  const int middle = lattice.side / 2 * lattice.side * lattice.side;
  for (int panel = 0; panel < panels; ++panel) {
    const int left = kMargin + panel * (kPanel + kMargin);
    svg << "<text x='" << left << "' y='" << kTop - 8 << "'>t = " << end_time * panel / (panels - 1)
        << "</text>\n<g shape-rendering='crispEdges' transform='translate(" << left << ' ' << kTop
        << ") scale(" << 1.0 * kPanel / lattice.side << ")'>\n";
    draw_plane(svg, lattice.side, &states[panel][middle]);
    svg << "</g>\n";
  }

  constexpr int kSwatch = kPanel / kBands;
  for (int band = 0; band < kBands; ++band) {
    svg << "<rect x='" << right << "' y='" << kTop + kPanel - (band + 1) * kSwatch
        << "' width='16' height='" << kSwatch << "' fill='" << kColours.at(band) << "'/>\n";
  }
  for (const double mark : {0.0, 0.5, 1.0}) {
    svg << "<text x='" << right + 22 << "' y='" << kTop + (1 - mark) * kPanel + 4 << "'>" << mark
        << "</text>\n";
  }
  svg << "</svg>\n";
  return svg.str();
}

}  // namespace fronts

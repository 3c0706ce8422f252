#include "support/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cwchar>
#include <locale>
#include <string_view>

namespace support {
namespace {

constexpr int kWidth = 900, kHeight = 520;
constexpr int kLeft = 80, kRight = 700, kTop = 50, kBottom = 460;
constexpr int kLegendPitch = 17;
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                              "#e69f00", "#56b4e9", "#555555", "#7b3294"};

// Maps the values along one axis to pixels.
class Scale {
 public:
  Scale(bool logarithmic, int from, int to) : logarithmic_(logarithmic), from_(from), to_(to) {}

  bool shows(double value) const { return std::isfinite(position(value)); }

  void include(double value) {
    low_ = std::min(low_, position(value));
    high_ = std::max(high_, position(value));
  }

  // Widens the axis's range so that it starts and ends at a tick mark, and returns the values of
  // all tick marks.
  std::vector<double> settle() {
    if (low_ > high_) low_ = high_ = 0;
    const double least = std::max(high_ - low_, 1.0) / 10;
    double tick = std::pow(10, std::ceil(std::log10(least)));
    if (tick / 2 >= least) tick /= tick / 5 >= least ? 5 : 2;
    if (logarithmic_) tick = std::ceil(tick);
    low_ = tick * std::floor(low_ / tick);
    const int count = std::max(1, static_cast<int>(std::ceil((high_ - low_) / tick)));
    high_ = low_ + count * tick;

    std::vector<double> ticks;
    for (int k = 0; k <= count; ++k) {
      ticks.push_back(logarithmic_ ? std::pow(10, low_ + k * tick) : low_ + k * tick);
    }
    return ticks;
  }

  double operator()(double value) const {
    return std::round(10 * (from_ + (to_ - from_) * (position(value) - low_) / (high_ - low_))) /
           10;
  }

 private:
  double position(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  int from_, to_;
  double low_ = HUGE_VAL, high_ = -HUGE_VAL;
};

// Returns the length in bytes of the first character. Returns 0 if that character is invalid UTF-8,
// a control character, or forbidden in XML.
std::size_t printable_length(std::string_view text) {
  using Utf8 = std::codecvt<char32_t, char, std::mbstate_t>;
  std::mbstate_t state{};
  char32_t c = 0;
  char32_t* written = nullptr;
  const char* read = nullptr;
  std::use_facet<Utf8>(std::locale::classic())
      .in(state, text.data(), text.data() + text.size(), read, &c, &c + 1, written);
  const bool printable = (c >= 0x20 && c < 0x7F) || (c >= 0xA0 && c < 0xD800) ||
                         (c >= 0xE000 && c < 0xFFFE) || c >= 0x10000;
  return printable ? read - text.data() : 0;
}

// Escapes text for XML. A viewer rejects the whole file if one byte is invalid, so each such byte
// becomes a replacement character.
std::string escaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    switch (text.front()) {
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '&': result += "&amp;"; break;
      case '\t':
      case '\n':
      case '\r': result += ' '; break;
      default: result += length > 0 ? text.substr(0, length) : "\xEF\xBF\xBD";
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const std::string& attributes = "") {
  return fmt::format("<text x='{:g}' y='{:g}' text-anchor='{}' {}>{}</text>\n", x, y, anchor,
                     attributes, escaped(text));
}

std::string line(double x1, double y1, double x2, double y2, const char* colour, int width) {
  return fmt::format("<path d='M{:g} {:g}L{:g} {:g}' stroke='{}' stroke-width='{}'/>\n", x1, y1, x2,
                     y2, colour, width);
}

}  // namespace

std::string Chart::svg() const {
  Scale across(x.logarithmic, kLeft, kRight);
  Scale up(y.logarithmic, kBottom, kTop);
  const auto for_each_shown = [&](const std::vector<Point>& points, const auto& visit) {
    for (const auto& [px, py] : points) {
      if (across.shows(px) && up.shows(py)) visit(px, py);
    }
  };
  for (const Series& s : series) {
    for (const auto* points : {&s.line, &s.marks}) {
      for_each_shown(*points, [&](double px, double py) { across.include(px), up.include(py); });
    }
  }

  std::string out = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {}' font-family='sans-serif' "
      "font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n",
      kWidth, kHeight);
  out += label(kLeft, kTop - 20, "start", title, "font-size='16'");
  out += label((kLeft + kRight) / 2.0, kBottom + 44, "middle", x.label);
  out += label(-(kTop + kBottom) / 2.0, 22, "middle", y.label, "transform='rotate(-90)'");
  for (const double tick : across.settle()) {
    out += line(across(tick), kTop, across(tick), kBottom, "#ddd", 1);
    out += label(across(tick), kBottom + 20, "middle", fmt::format("{:g}", tick));
  }
  for (const double tick : up.settle()) {
    out += line(kLeft, up(tick), kRight, up(tick), "#ddd", 1);
    out += label(kLeft - 8, up(tick) + 4, "end", fmt::format("{:g}", tick));
  }

  const bool legend_fits = series.size() <= (kBottom - kTop) / kLegendPitch;
  for (std::size_t k = 0; k < series.size(); ++k) {
    const char* colour = kColours[k % kColours.size()];
    out += fmt::format("<polyline fill='none' stroke-width='2' stroke='{}' points='", colour);
    for_each_shown(series[k].line, [&](double px, double py) {
      out += fmt::format("{:g},{:g} ", across(px), up(py));
    });
    out += "'/>\n";
    for_each_shown(series[k].marks, [&](double px, double py) {
      out += fmt::format(
          "<circle cx='{:g}' cy='{:g}' r='4' fill='white' stroke-width='2' stroke='{}'/>\n",
          across(px), up(py), colour);
    });
    if (!legend_fits) continue;
    const double row = kTop + kLegendPitch * (static_cast<double>(k) + 0.5);
    out += line(kRight + 15, row, kRight + 35, row, colour, 2);
    out += label(kRight + 42, row + 4, "start", series[k].name);
  }
  out += "</svg>\n";
  return out;
}

}  // namespace support

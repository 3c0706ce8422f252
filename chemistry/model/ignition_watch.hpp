// Notes, where the state lives, when each cell ignites and how its temperature develops.
#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace kinetics {

// One step of the integrator, as the watch sees it. Times are the integrator's, from 0 to 1.
struct IgnitionWatch {
  // What is kept of each cell between steps.
  enum Field { kThreshold, kPrevious, kBeforePrevious, kCrossing, kFields };
  static constexpr double kNotYet = -1;

  int cells;
  int unknowns;
  const double* state;
  double now, previous, before_previous;  // the last two are equal in the first step
  double* memory;                         // kFields for each cell

  int samples;  // of each curve, at times (k + 1) / samples; may be 0
  double* curves;

  SUNGPU_HOST_DEVICE void observe(std::int64_t cell) const {
    double* kept = memory + cell * kFields;
    const double temperature = state[(cell + 1) * unknowns - 1];

    // The parabola through the last three steps.
    const double slope = (temperature - kept[kPrevious]) / (now - previous);
    double bend = 0;
    if (previous > before_previous) {
      const double earlier =
          (kept[kPrevious] - kept[kBeforePrevious]) / (previous - before_previous);
      bend = (slope - earlier) / (now - before_previous);
    }
    const auto at = [&](double t) {
      return temperature + (t - now) * (slope + (t - previous) * bend);
    };

    if (kept[kCrossing] == kNotYet && temperature >= kept[kThreshold]) {
      double low = previous;
      double high = now;
      for (int halving = 0; halving < 40; ++halving) {
        const double middle = (low + high) / 2;
        (at(middle) < kept[kThreshold] ? low : high) = middle;
      }
      kept[kCrossing] = high;
    }
    for (int k = static_cast<int>(previous * samples); k < static_cast<int>(now * samples); ++k) {
      curves[cell * samples + k] = at((k + 1.0) / samples);
    }
    kept[kBeforePrevious] = kept[kPrevious];
    kept[kPrevious] = temperature;
  }
};

}  // namespace kinetics

// Records when each cell ignites and how its temperature develops. The code runs on the CPU or the
// GPU, whichever holds the state.
#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace kinetics {

// Describes the integrator's latest step, which observe() records for one cell. Times are in the
// integrator's units, from 0 to 1.
struct IgnitionWatch {
  // The values that are kept for each cell between steps: the temperature that counts as ignition,
  // the last two temperatures, and the time of ignition.
  enum Field { kThreshold, kPrevious, kBeforePrevious, kCrossing, kFields };
  static constexpr double kNotYet = -1;

  int cells;
  int unknowns;
  const double* state;
  double now, previous, before_previous;  // the last two are equal in the first step
  double* memory;                         // kFields values for each cell

  // Each cell's curve has this many temperatures, at times (k + 1) / samples. It may be 0.
  int samples;
  double* curves;

  SUNGPU_HOST_DEVICE void observe(std::int64_t cell) const {
    double* kept = memory + cell * kFields;
    const double temperature = state[(cell + 1) * unknowns - 1];

    // The temperature is interpolated by the parabola through the last three steps.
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

// Records when each cell ignites and how its temperature develops. The code runs on the CPU or the
// GPU, whichever holds the state.
#pragma once

#include <cstdint>

#include "reactors/common/steepest_rise.hpp"

namespace sungpu::kinetics {

// Describes the integrator's latest time step. Run it for each cell after each step, as a task of
// core/tasks/for_each.hpp. Times are fractions of the cell's duration, so they run from 0 to 1.
struct IgnitionWatch {
  // Indices of the values that `memory` keeps for each cell from one time step to the next.
  // kThreshold is the temperature that counts as ignition. kPrevious and kBeforePrevious are the
  // temperatures after the two preceding steps. kCrossing is the time of ignition, or kNotYet.
  enum Field { kThreshold, kPrevious, kBeforePrevious, kCrossing, kFields };
  static constexpr double kNotYet = -1;

  int unknowns;
  const double* state;
  // The times at which the last three steps ended. In the first step, `previous` equals
  // `before_previous`.
  double now, previous, before_previous;
  double* memory;  // kFields values for each cell

  // `curves` receives `samples` temperatures for each cell, and sample k is taken at the time (k +
  // 1) / samples. If `samples` is 0, no curves are recorded.
  int samples;
  double* curves;
  SteepestRise* rises;

  SUNGPU_HOST_DEVICE void operator()(std::int64_t cell) const {
    double* kept = memory + cell * kFields;
    const double temperature = state[(cell + 1) * unknowns - 1];

    // The temperature within this step is interpolated by the parabola through its last three
    // values.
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
    rises[cell].observe(now, temperature);
    kept[kBeforePrevious] = kept[kPrevious];
    kept[kPrevious] = temperature;
  }
};

}  // namespace sungpu::kinetics

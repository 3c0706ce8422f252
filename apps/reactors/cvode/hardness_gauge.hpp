// Estimates which cells will take an integrator many steps. The code runs on the CPU or the GPU,
// whichever holds the state.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/portability.hpp"

namespace sungpu::kinetics {

// A task of core/tasks/for_each.hpp.
struct HardnessGauge {
  int unknowns;
  const double* state;
  const double* change;  // each unknown's initial rate, times the duration
  double relative_tolerance, absolute_tolerance;
  double* hardness;  // the result for each cell; never NaN

  // Computes hardness[cell]. For each unknown it takes the change at the initial rate, divided by
  // the unknown's tolerance, and it sums the fourth roots of these ratios. Fourth roots are used
  // because the hardest cells are those in which many species grow from almost nothing; a sum of
  // squares would reflect only the fastest species.
  SUNGPU_HOST_DEVICE void operator()(std::int64_t cell) const {
    double sum = 0;
    for (std::int64_t i = cell * unknowns; i < (cell + 1) * unknowns; ++i) {
      const double tolerance = absolute_tolerance + relative_tolerance * std::fabs(state[i]);
      sum += std::sqrt(std::sqrt(std::fabs(change[i]) / tolerance));
    }
    hardness[cell] = sum >= 0 ? sum : HUGE_VAL;
  }
};

}  // namespace sungpu::kinetics

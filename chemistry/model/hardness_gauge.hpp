// Estimates, where the state lives, which cells will take an integrator many steps.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/portability.hpp"

namespace kinetics {

struct HardnessGauge {
  int cells;
  int unknowns;
  const double* state;
  const double* change;  // the rates times the duration
  double relative_tolerance, absolute_tolerance;
  double* hardness;  // of each cell; never NaN

  // Counts how many tolerances each unknown would move at its first speed. The hardest cells are
  // those in which many species grow from next to nothing, so the fourth roots are summed: squares
  // would see only the fastest.
  SUNGPU_HOST_DEVICE void observe(std::int64_t cell) const {
    double sum = 0;
    for (std::int64_t i = cell * unknowns; i < (cell + 1) * unknowns; ++i) {
      const double tolerance = absolute_tolerance + relative_tolerance * std::fabs(state[i]);
      sum += std::sqrt(std::sqrt(std::fabs(change[i]) / tolerance));
    }
    hardness[cell] = sum >= 0 ? sum : HUGE_VAL;
  }
};

}  // namespace kinetics

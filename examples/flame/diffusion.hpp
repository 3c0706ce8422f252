// The flame's transport: heat and all species diffuse alike, so the Lewis number is 1.
//
// The coordinate m is the mass per area to the left of a point, and each cell holds the same mass.
// The cells therefore move with the gas as it expands, and there is no convection. Each mass
// fraction, and the sensible enthalpy, obeys du/dt = d/dm (density^2 D du/dm).
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace flame {

inline constexpr int kCells = 200;
inline constexpr double kCellMass = 4e-6;  // kg/m^2

// One explicit step. A state has a row of kCells values for each species, and then one for the
// temperature. No heat or species passes the two ends.
struct Diffusion {
  SUNGPU_HOST_DEVICE void operator()(int cell) const {
    const int left = cell > 0 ? cell - 1 : cell, right = cell < kCells - 1 ? cell + 1 : cell;
    const int last_row = species * kCells;
    const double* T = before + last_row;
    const double to_left = exchange(T[cell], T[left]), to_right = exchange(T[cell], T[right]);
    const auto mixed = [&](double on_left, double own, double on_right) {
      return own + to_left * (on_left - own) + to_right * (on_right - own);
    };
    for (int row = 0; row < last_row; row += kCells) {
      after[row + cell] = mixed(before[row + left], before[row + cell], before[row + right]);
    }
    after[last_row + cell] =
        temperature(mixed(enthalpy(T[left]), enthalpy(T[cell]), enthalpy(T[right])));
  }

  // Returns the share of their difference that two neighbours exchange. The step is stable while
  // that is below 1/2. The power law is density^2 D, fitted to Cantera's values in this flame.
  SUNGPU_HOST_DEVICE double exchange(double kelvin, double other_kelvin) const {
    return 3.5e-5 * std::pow((kelvin + other_kelvin) / 600, -0.42) * dt / (kCellMass * kCellMass);
  }

  // In this flame the heat capacity is close to kCp + kCpSlope * T, in J/(kg K).
  static constexpr double kCp = 1320, kCpSlope = 0.19;
  SUNGPU_HOST_DEVICE static double enthalpy(double kelvin) {
    return (kCp + kCpSlope / 2 * kelvin) * kelvin;
  }
  SUNGPU_HOST_DEVICE static double temperature(double joules_per_kg) {
    return (std::sqrt(kCp * kCp + 2 * kCpSlope * joules_per_kg) - kCp) / kCpSlope;
  }

  int species;
  double dt;
  const double* before;
  double* after;
};

// Queues the step for every cell on the default stream. It is defined only in a build with CUDA.
void run_on_device(const Diffusion& diffusion);

}  // namespace flame

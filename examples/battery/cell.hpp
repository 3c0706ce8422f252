// The single-particle model of a lithium-ion cell, for CPU and GPU. Its parameters are invented,
// but are of the size that a 5 Ah cell with a graphite anode has.
//
// Each electrode is one spherical particle, divided into shells of equal thickness, through which
// lithium diffuses. The unknowns are the stoichiometries (the filled fractions of the lithium
// sites) of the anode's shells, then those of the cathode's shells, and last the terminal voltage.
//
// The voltage's equation is algebraic. It sets the voltage to the difference of the open-circuit
// potentials at the particles' surfaces, minus the Butler-Volmer overpotentials and an ohmic drop.
// The voltage depends on the particles, but they do not depend on the voltage, so the Jacobian's
// pattern is unsymmetric.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/portability.hpp"

namespace battery {

inline constexpr int kShells = 15;
inline constexpr int kVoltage = 2 * kShells;
inline constexpr int kUnknowns = kVoltage + 1;
inline constexpr int kEntries =
    2 * (3 * kShells - 2) + 3;  // two tridiagonal blocks, and the voltage's row

inline constexpr double kCapacity = 5;       // Ah
inline constexpr double kCutOff = 3;         // V
inline constexpr double kResistance = 0.01;  // ohm

struct Electrode {
  double sign;       // +1 for the cathode, which a discharge fills with lithium; -1 for the anode
  double charged;    // its stoichiometry when the cell is fully charged
  double capacity;   // ampere-seconds, between stoichiometries 0 and 1
  double diffusion;  // diffusivity / radius^2, in 1/s
  double exchange_current;  // A, at a stoichiometry of 0.5

  SUNGPU_HOST_DEVICE static Electrode get(int index) {
    return index == 0 ? Electrode{-1, 0.9, 5.8 * 3600, 9e-4, 4}
                      : Electrode{1, 0.27, 8.7 * 3600, 2e-4, 25};
  }

  SUNGPU_HOST_DEVICE static double volume(int shell) {
    return (3.0 * shell * (shell + 1) + 1) / (kShells * kShells * kShells);
  }

  // Returns the conductance between a shell and the next one inwards. It is zero at the particle's
  // centre and at its surface.
  SUNGPU_HOST_DEVICE double conductance(int shell) const {
    return shell < kShells ? 3 * diffusion * shell * shell / kShells : 0;
  }

  SUNGPU_HOST_DEVICE double inflow(double current) const { return sign * current / capacity; }

  struct Potential {
    double value, slope;  // `slope` is d(value) / d(the outer shell's stoichiometry)
  };

  // Returns the electrode's potential against lithium while this current flows.
  SUNGPU_HOST_DEVICE Potential potential(double outer_shell, double current) const {
    constexpr double kThermalVoltage = 0.0257;
    const double x = outer_shell + inflow(current) / (6 * diffusion * kShells);
    const double knee = sign < 0 ? 1.2 * std::exp(-35 * x) : -0.6 * std::exp(25 * (x - 1));
    const Potential open_circuit = sign < 0 ? Potential{0.16 - 0.08 * x + knee, -0.08 - 35 * knee}
                                            : Potential{4.5 - 0.95 * x + knee, -0.95 + 25 * knee};

    // The exchange current is proportional to sqrt(x (1 - x)). The formula is smoothed near 0 and
    // 1, so that it stays defined if a step overshoots them.
    const double sites = 4 * x * (1 - x);
    const double rounded = sites * sites + 1e-8;
    const double drive = current / (2 * exchange_current * std::sqrt(std::sqrt(rounded)));
    const double drive_slope = -drive * 2 * sites * (1 - 2 * x) / rounded;
    const double scale = -sign * 2 * kThermalVoltage;
    return {open_circuit.value + scale * std::asinh(drive),
            open_circuit.slope + scale * drive_slope / std::sqrt(1 + drive * drive)};
  }
};

// A functor that evaluates one cell of a batch. If `slope`, which is y', is not null, it computes
// the residual. Otherwise it computes the Jacobian dF/dy + cj dF/dy'.
struct Evaluation {
  int members;
  const double* currents;  // A, positive in a discharge
  const double* state;
  const double* slope;
  double cj;
  double* result;

  SUNGPU_HOST_DEVICE void operator()(std::int64_t member) const {
    const double* y = state + member * kUnknowns;
    if (slope != nullptr) {
      residual(currents[member], y, slope + member * kUnknowns, result + member * kUnknowns);
    } else {
      jacobian(currents[member], y, result + member * kEntries);
    }
  }

  SUNGPU_HOST_DEVICE static void residual(double current, const double* y, const double* y_slope,
                                          double* f) {
    f[kVoltage] = y[kVoltage] + kResistance * current;
    for (int e = 0; e < 2; ++e) {
      const Electrode electrode = Electrode::get(e);
      const int outer = (e + 1) * kShells - 1;
      for (int shell = 0; shell < kShells; ++shell) {
        const int i = e * kShells + shell;
        const double inward = shell > 0 ? electrode.conductance(shell) * (y[i] - y[i - 1]) : 0;
        const double from_outside = i < outer ? electrode.conductance(shell + 1) * (y[i + 1] - y[i])
                                              : electrode.inflow(current);
        f[i] = Electrode::volume(shell) * y_slope[i] + inward - from_outside;
      }
      f[kVoltage] -= electrode.sign * electrode.potential(y[outer], current).value;
    }
  }

  // Writes one cell's Jacobian row by row, with the columns in increasing order.
  SUNGPU_HOST_DEVICE void jacobian(double current, const double* y, double* values) const {
    double* voltage_row = values + kEntries - 3;
    for (int e = 0; e < 2; ++e) {
      const Electrode electrode = Electrode::get(e);
      for (int shell = 0; shell < kShells; ++shell) {
        const double inner = electrode.conductance(shell);
        const double outer = electrode.conductance(shell + 1);
        if (shell > 0) *values++ = -inner;
        *values++ = cj * Electrode::volume(shell) + inner + outer;
        if (shell + 1 < kShells) *values++ = -outer;
      }
      voltage_row[e] =
          -electrode.sign * electrode.potential(y[(e + 1) * kShells - 1], current).slope;
    }
    voltage_row[2] = 1;
  }
};

// Runs the evaluation on the default stream. This function is defined only in a build with CUDA
// vectors.
void evaluate_on_device(const Evaluation& evaluation);

}  // namespace battery

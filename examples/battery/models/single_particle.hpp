// The single-particle model of a lithium-ion cell. Its parameters are invented, but are of the size
// that a 5 Ah cell with a graphite anode has. equations.hpp describes its functions.
//
// Each electrode is one spherical particle. The three parts are the anode's shells, the cathode's
// shells, and the terminal voltage.
//
// The voltage's equation is algebraic. It sets the voltage to the difference of the open-circuit
// potentials at the particles' surfaces, minus the Butler-Volmer overpotentials and an ohmic drop.
// The voltage depends on the particles, but they do not depend on the voltage, so the Jacobian's
// pattern is unsymmetric.
#pragma once

#include <vector>

#include "battery/models/equations.hpp"
#include "battery/models/particle.hpp"

namespace battery {

class SingleParticle {
 public:
  static constexpr int kShells = 15;
  static constexpr int kVoltage = 2 * kShells;
  static constexpr int kUnknowns = kVoltage + 1;

  SUNGPU_HOST_DEVICE static int parts() { return 3; }
  SUNGPU_HOST_DEVICE static int first_unknown(int part) {
    return part < parts() ? part * kShells : kUnknowns;
  }
  SUNGPU_HOST_DEVICE static bool algebraic(int i) { return i == kVoltage; }
  static Terminal terminal() { return {kVoltage, 0, 3}; }

  // The voltage's equation is linear in the voltage, so any guess of it will do.
  static std::vector<double> guess(double /*current*/) {
    std::vector<double> y(kShells, electrode(kAnode).charged);
    y.resize(kVoltage, electrode(kCathode).charged);
    y.push_back(open_circuit(kCathode, y.back()).value - open_circuit(kAnode, y.front()).value);
    return y;
  }

  template <class Real, class State, class Put>
  SUNGPU_HOST_DEVICE static void rates(Parts parts, const Real& current, const State& y, Put put) {
    for (int part = parts.begin; part < parts.end; ++part) {
      if (part <= kCathode) {
        const Electrode e = electrode(part);
        e.particle.rates(first_unknown(part), e.inflow(current), y, put);
      } else {
        put(kVoltage, voltage(current, y) - y(kVoltage));
      }
    }
  }

  template <class Real, class State, class Put>
  SUNGPU_HOST_DEVICE static void jacobian(Parts parts, const Real& current, const State& y,
                                          Put put) {
    for (int part = parts.begin; part < parts.end; ++part) {
      if (part <= kCathode) {
        const Particle particle = electrode(part).particle;
        const int outer = outer_shell(part);
        particle.inner_jacobian(first_unknown(part), put);
        put(outer, outer - 1, particle.outer_coupling());
        put(outer, outer, -particle.outer_coupling());
      } else {
        put(kVoltage, outer_shell(kAnode), -potential(kAnode, current, y).slope);
        put(kVoltage, outer_shell(kCathode), potential(kCathode, current, y).slope);
        put(kVoltage, kVoltage, -1.0);
      }
    }
  }

 private:
  static constexpr int kAnode = 0, kCathode = 1;
  static constexpr double kResistance = 0.01;        // ohm
  static constexpr double kThermalVoltage = 0.0257;  // V

  struct Electrode {
    double sign;      // +1 for the cathode, which a discharge fills with lithium; -1 for the anode
    double charged;   // its stoichiometry when the cell is fully charged
    double capacity;  // ampere-seconds, between stoichiometries 0 and 1
    double exchange_current;  // A, at a stoichiometry of 0.5
    Particle particle;

    template <class Real>
    SUNGPU_HOST_DEVICE Real inflow(const Real& current) const {
      return sign / capacity * current;
    }
  };

  SUNGPU_HOST_DEVICE static Electrode electrode(int part) {
    return part == kAnode ? Electrode{-1, 0.9, 5.8 * 3600, 4, {kShells, 9e-4}}
                          : Electrode{1, 0.27, 8.7 * 3600, 25, {kShells, 2e-4}};
  }

  SUNGPU_HOST_DEVICE static int outer_shell(int part) { return first_unknown(part + 1) - 1; }

  template <class Real>
  SUNGPU_HOST_DEVICE static Sloped<Real> open_circuit(int part, const Real& x) {
    if (part == kAnode) {
      const Real knee = 1.2 * exp(-35 * x);
      return {0.16 - 0.08 * x + knee, -0.08 - 35 * knee};
    }
    const Real knee = -0.6 * exp(25 * (x - 1));
    return {4.5 - 0.95 * x + knee, -0.95 + 25 * knee};
  }

  // Returns an electrode's potential against lithium, as a function of its outer shell.
  template <class Real, class State>
  SUNGPU_HOST_DEVICE static Sloped<Real> potential(int part, const Real& current, const State& y) {
    const Electrode e = electrode(part);
    const Real x = y(outer_shell(part)) + e.inflow(current) / (6 * e.particle.diffusion * kShells);
    const Sloped<Real> at_rest = open_circuit(part, x);

    // The exchange current is proportional to sqrt(x (1 - x)). The formula is smoothed near 0 and
    // 1, so that it stays defined if a step overshoots them.
    const Real sites = 4 * x * (1 - x);
    const Real rounded = sites * sites + 1e-8;
    const Real drive = current / (2 * e.exchange_current * sqrt(sqrt(rounded)));
    const Real drive_slope = -drive * 2 * sites * (1 - 2 * x) / rounded;

    // The overpotential is proportional to asinh(drive).
    const Real root = sqrt(1 + drive * drive);
    const double scale = -e.sign * 2 * kThermalVoltage;
    return {at_rest.value + scale * log(drive + root), at_rest.slope + scale * drive_slope / root};
  }

  template <class Real, class State>
  SUNGPU_HOST_DEVICE static Real voltage(const Real& current, const State& y) {
    return potential(kCathode, current, y).value - potential(kAnode, current, y).value -
           kResistance * current;
  }
};

}  // namespace battery

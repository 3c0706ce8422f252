// The parameters of the LG M50, a cell of 5 Ah with graphite and NMC 811 electrodes, at 25 °C.
//
// They are from C.-H. Chen, F. Brosa Planella, K. O'Regan, D. Gastol, W. D. Widanage and
// E. Kendrick, J. Electrochem. Soc. 167 (2020) 080534. That paper takes the electrolyte from
// A. Nyman, M. Behm and G. Lindbergh, Electrochim. Acta 53 (2008) 6356.
#pragma once

#include "battery/models/equations.hpp"

namespace battery::lg_m50 {

inline constexpr double kArea = 0.065 * 1.58;    // m^2, of the electrodes
inline constexpr double kTemperature = 298.15;   // K
inline constexpr double kCutOff = 2.5;           // V
inline constexpr double kSalt = 1;               // mol/l, in the electrolyte at rest
inline constexpr double kTransference = 0.2594;  // the lithium ions' share of the current
inline constexpr double kBruggeman = 1.5;        // transport in the pores scales as porosity^this

struct Layer {
  double thickness;  // m
  double porosity;   // the rest of an electrode is active material
};

struct Electrode {
  Layer layer;
  double conductivity;   // S/m, of the porous solid
  double radius;         // m, of the particles
  double diffusivity;    // m^2/s, of lithium in the particles
  double sites;          // mol/m^3; the concentration of lithium in a full particle
  double charged;        // mol/m^3; that concentration when the cell is fully charged
  double rate_constant;  // (A/m^2) (m^3/mol)^1.5
};

inline constexpr Electrode kAnode{{85.2e-6, 0.25}, 215, 5.86e-6, 3.3e-14, 33133, 29866, 6.48e-7};
inline constexpr Layer kSeparator{12e-6, 0.47};
inline constexpr Electrode kCathode{{75.6e-6, 0.335}, 0.18, 5.22e-6, 4e-15, 63104, 17038, 3.42e-6};

// Adds the term height * tanh(steepness * (x - centre)) to a fit. One exponential gives it to
// within rounding errors of the height, and costs less than tanh itself.
template <class Real>
SUNGPU_HOST_DEVICE void add_step(Sloped<Real>& fit, const Real& x, double height, double steepness,
                                 double centre) {
  const Real step = 1 - 2 / (1 + exp(2 * steepness * (x - centre)));
  fit = {fit.value + height * step, fit.slope + height * steepness * (1 - step * step)};
}

// These return the open-circuit potentials in volts, at the stoichiometry x.
template <class Real>
SUNGPU_HOST_DEVICE Sloped<Real> anode_potential(const Real& x) {
  const Real knee = 1.9793 * exp(-39.3631 * x);
  Sloped<Real> fit{0.2482 + knee, -39.3631 * knee};
  add_step(fit, x, -0.0909, 29.8538, 0.1234);
  add_step(fit, x, -0.04478, 14.9159, 0.2769);
  add_step(fit, x, -0.0205, 30.4444, 0.6103);
  return fit;
}

template <class Real>
SUNGPU_HOST_DEVICE Sloped<Real> cathode_potential(const Real& x) {
  Sloped<Real> fit{4.4875 - 0.809 * x, -0.809};
  add_step(fit, x, -0.0428, 18.5138, 0.5542);
  add_step(fit, x, -17.7326, 15.789, 0.3117);
  add_step(fit, x, 17.5842, 15.9308, 0.312);
  return fit;
}

// These return the electrolyte's diffusivity in m^2/s and its conductivity in S/m, at c mol/l.
template <class Real>
SUNGPU_HOST_DEVICE Sloped<Real> diffusivity(const Real& c) {
  return {(8.794e-11 * c - 3.972e-10) * c + 4.862e-10, 2 * 8.794e-11 * c - 3.972e-10};
}

template <class Real>
SUNGPU_HOST_DEVICE Sloped<Real> conductivity(const Real& c) {
  const Real root = sqrt(c);
  return {(0.1297 * c * c - 2.51 * root + 3.329) * c,
          3 * 0.1297 * c * c - 1.5 * 2.51 * root + 3.329};
}

}  // namespace battery::lg_m50

// Diffusion of lithium in a sphere, by finite volumes on shells of equal thickness.
//
// The unknowns are the shells' stoichiometries, which are the filled fractions of their lithium
// sites. They run from the centre outwards, starting at the index `first`.
#pragma once

#include "core/portability.hpp"

namespace battery {

struct Particle {
  int shells;        // at least 2
  double diffusion;  // diffusivity / radius^2, in 1/s

  // `inflow` is the rate at which the surface's reaction raises the mean stoichiometry.
  template <class Real, class State, class Put>
  SUNGPU_HOST_DEVICE void rates(int first, const Real& inflow, const State& y, Put& put) const {
    Real here = y(first);
    Real to_inside = 0;
    for (int shell = 0; shell + 1 < shells; ++shell) {
      const Real outside = y(first + shell + 1);
      const Real from_outside = conductance(shell + 1) * (outside - here);
      put(first + shell, gain(shell) * (from_outside - to_inside));
      here = outside;
      to_inside = from_outside;
    }
    put(first + shells - 1, outer_gain() * (inflow - to_inside));
  }

  // Puts the Jacobian's rows for all shells but the outer one, whose row depends on the reaction.
  template <class Put>
  SUNGPU_HOST_DEVICE void inner_jacobian(int first, Put& put) const {
    for (int shell = 0; shell + 1 < shells; ++shell) {
      const int i = first + shell;
      const double inner = gain(shell) * conductance(shell);
      const double outer = gain(shell) * conductance(shell + 1);
      if (shell > 0) put(i, i - 1, inner);
      put(i, i, -inner - outer);
      put(i, i + 1, outer);
    }
  }

  // These return the derivatives of the outer shell's rate by the inflow, and by the next shell.
  SUNGPU_HOST_DEVICE double outer_gain() const { return gain(shells - 1); }
  SUNGPU_HOST_DEVICE double outer_coupling() const {
    return outer_gain() * conductance(shells - 1);
  }

  // Returns the particle's volume divided by the shell's.
  SUNGPU_HOST_DEVICE double gain(int shell) const {
    return 1.0 * shells * shells * shells / (3 * shell * (shell + 1) + 1);
  }

  // Returns the conductance between a shell and the next one inwards, per volume of the particle.
  SUNGPU_HOST_DEVICE double conductance(int shell) const {
    return 3 * diffusion / shells * (shell * shell);
  }
};

}  // namespace battery

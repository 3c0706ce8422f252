// The problems that several tests share.
#pragma once

#include "integrator/harness/model.hpp"

namespace tests {

// A problem that starts at t = 0.
struct Problem {
  double atol(double rtol) const { return fixed_atol + atol_over_rtol * rtol; }

  Model model;
  Values start;
  Values times;  // at which solutions are compared; the last one is the end
  double atol_over_rtol = 0;
  double fixed_atol = 0;
  Values published{};    // the state at the end
  Values start_slope{};  // only for a DAE
};

// The equations and the final states are those of Mazzia and Magherini's Test Set for Initial Value
// Problem Solvers. Robertson's first rate constant is multiplied by 1 + p.
Problem robertson();
Problem van_der_pol();
Problem e5();
Problem pollution();
Problem transistor_amplifier();

// A nonlinear system with `couplings` random entries off the diagonal of each row. Its stiffness is
// about p, and its solution is network_solution() for every p.
Model network(int n, int couplings);
Values network_solution(int n, double time);

// A DAE with the same solution. Every fourth unknown and its successor are algebraic, and their two
// equations are mixed by a rotation through the angle p. At a right angle, the diagonal vanishes.
Model rotated_network(int n, int couplings);

}  // namespace tests

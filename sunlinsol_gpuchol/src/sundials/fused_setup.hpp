// The *fused set-up* lets the solver form I - gamma J while it factors, so that the integrator need
// not copy or modify the Jacobian. This file has the part that is the same for all integrators, and
// it needs none of their libraries.
//
// The integrator still makes its usual calls. It has the Jacobian evaluated, saves it in a clone
// with SUNMatCopy, turns it into I - gamma J with SUNMatScaleAddI, and calls Setup. But once our
// Jacobian callback has run, the matrix skips the work of that SUNMatCopy and that SUNMatScaleAddI.
// It passes gamma on to the Setup instead; see Matrix::save_jacobians_in_place.
#pragma once

#include "direct/solver.hpp"

namespace sungpu::fused {

// The type of both CVLsJacFn and ARKLsJacFn.
using JacobianFn = int (*)(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                           N_Vector tmp1, N_Vector tmp2, N_Vector tmp3);

struct Integrator {
  const char* name;
  void* memory;
  int (*set_linear_solver)(void* memory, SUNLinearSolver S, SUNMatrix J);
  int (*set_jacobian)(void* memory, JacobianFn jacobian);
  int (*get_weights)(void* memory, N_Vector weights);
};

// Attaches the solver, the matrix and the Jacobian callback to the integrator, and turns on the
// fused set-up. `function` is the name of the public function that called this one, for error
// messages.
int attach(const char* function, const Integrator& integrator, SUNLinearSolver S, SUNMatrix J,
           JacobianFn jacobian) noexcept;

}  // namespace sungpu::fused

// The part of the fused set-up that is the same for all integrators. It links to none of them.
//
// The integrator goes through its usual steps: it has the Jacobian evaluated, saves it in a clone,
// turns it into I - gamma J, and calls Setup. After our callback, the matrix skips the work of the
// copy and of the sum, and passes gamma on to that Setup; see Matrix::save_jacobians_in_place.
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

// Implements a public attach function, whose name `function` appears in error messages.
int attach(const char* function, const Integrator& integrator, SUNLinearSolver S, SUNMatrix J,
           JacobianFn jacobian) noexcept;

}  // namespace sungpu::fused

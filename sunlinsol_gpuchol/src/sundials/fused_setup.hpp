// The fused set-up, as far as it is the same for all integrators and links none of them.
//
// The integrator goes through its usual steps: it has the Jacobian evaluated, saves it in a clone,
// turns it into I - gamma J, and calls Setup. After our callback the matrix does those steps in
// name only, and hands gamma to that Setup; see Matrix::save_jacobians_in_place.
#pragma once

#include "direct/solver.hpp"

namespace sungpu::fused {

// CVLsJacFn and ARKLsJacFn.
using JacobianFn = int (*)(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                           N_Vector tmp1, N_Vector tmp2, N_Vector tmp3);

struct Integrator {
  const char* name;
  void* memory;
  int (*set_linear_solver)(void* memory, SUNLinearSolver S, SUNMatrix J);
  int (*set_jacobian)(void* memory, JacobianFn jacobian);
  int (*get_weights)(void* memory, N_Vector weights);
};

// The body of the C function `function`.
int attach(const char* function, const Integrator& integrator, SUNLinearSolver S, SUNMatrix J,
           JacobianFn jacobian) noexcept;

}  // namespace sungpu::fused

// The fused set-up, as far as it is the same for all integrators and links none of them.
//
// An integrator calls its linear-system callback, which should turn the matrix into I - gamma J,
// and then Setup. Ours keeps J in the matrix and leaves gamma beside it, for that Setup to find.
#pragma once

#include "solver.hpp"

namespace sungpu::fused {

// CVLsJacFn and ARKLsJacFn.
using JacobianFn = int (*)(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                           N_Vector tmp1, N_Vector tmp2, N_Vector tmp3);

struct Integrator {
  const char* name;
  void* memory;
  int (*set_linear_solver)(void* memory, SUNLinearSolver S, SUNMatrix J);
  int (*set_callback)(void* memory);  // to linear_system
  int (*get_weights)(void* memory, N_Vector weights);
};

// The body of the C function `function`.
int attach(const char* function, const Integrator& integrator, SUNLinearSolver S, SUNMatrix J,
           JacobianFn jacobian) noexcept;

// A CVLsLinSysFn.
int linear_system(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, sunbooleantype jok,
                  sunbooleantype* jcur, sunrealtype gamma, void* user_data, N_Vector tmp1,
                  N_Vector tmp2, N_Vector tmp3) noexcept;

// What a Setup on `a` is to factor: I - gamma J right after the callback, and else `a` as it is.
// Where the settings want weights and have none, it adds the integrator's.
Coefficients complete_setup(Matrix& a, Settings& settings);

}  // namespace sungpu::fused

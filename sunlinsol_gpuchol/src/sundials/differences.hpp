// Difference-quotient Jacobians as callbacks, as far as they are the same for all integrators.
#pragma once

#include <functional>

#include "jacobian/user_function.hpp"

namespace sungpu::differences {

struct Integrator {
  const char* name;
  void* memory;
  int (*get_weights)(void* memory, N_Vector weights);
  int (*get_rate_weights)(void* memory, N_Vector weights);  // they differ under a mass matrix
  int (*get_step)(void* memory, sunrealtype* step);
};

// The body of the C function `function`. It readies J for the callbacks below. set_callback, if
// given, hands one to the integrator and returns its flag.
int attach(const char* function, const Integrator& integrator, SUNMatrix J, UserFunction f,
           N_Vector constraints, const std::function<int()>& set_callback = {}) noexcept;

// A CVLsJacFn or ARKLsJacFn, and an IDALsJacFn.
int ode_jacobian(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                 N_Vector tmp1, N_Vector tmp2, N_Vector tmp3) noexcept;
int dae_jacobian(sunrealtype t, sunrealtype cj, N_Vector y, N_Vector yp, N_Vector residual,
                 SUNMatrix J, void* user_data, N_Vector tmp1, N_Vector tmp2,
                 N_Vector tmp3) noexcept;

}  // namespace sungpu::differences

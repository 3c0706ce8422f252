// The callbacks for difference-quotient Jacobians, and the part of attaching them that is the same
// for all integrators.
#pragma once

#include <functional>

#include "jacobian/user_function.hpp"

namespace sungpu::differences {

struct Integrator {
  const char* name;
  void* memory;
  int (*get_weights)(void* memory, N_Vector weights);
  // Gets the error weights for the right-hand side f (the rates). They differ from the weights for
  // y only if there is a mass matrix.
  int (*get_rate_weights)(void* memory, N_Vector weights);
  int (*get_step)(void* memory, sunrealtype* step);
};

// Prepares J for the two callbacks below. `function` is the name of the public function that called
// this one, for error messages. `set_callback`, if given, must register ode_jacobian or
// dae_jacobian with the integrator, and return the integrator's return code.
int attach(const char* function, const Integrator& integrator, SUNMatrix J, UserFunction f,
           N_Vector constraints, const std::function<int()>& set_callback = {}) noexcept;

// ode_jacobian is a CVLsJacFn or an ARKLsJacFn, and dae_jacobian is an IDALsJacFn.
int ode_jacobian(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                 N_Vector tmp1, N_Vector tmp2, N_Vector tmp3) noexcept;
int dae_jacobian(sunrealtype t, sunrealtype cj, N_Vector y, N_Vector yp, N_Vector residual,
                 SUNMatrix J, void* user_data, N_Vector tmp1, N_Vector tmp2,
                 N_Vector tmp3) noexcept;

}  // namespace sungpu::differences

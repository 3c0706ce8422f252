// The function whose Jacobian is taken: an ODE's right-hand side, or a DAE's residual.
#pragma once

#include <sunlinsol/sungpu_jacobian.h>

#include "core/error.hpp"

namespace sungpu {

struct UserFunction {
  bool is_dae() const { return residual != nullptr; }
  const char* name() const { return is_dae() ? "the residual" : "the right-hand side"; }

  // Returns a copy of this object. It throws if `rates` and `residual` are both null.
  UserFunction checked() const {
    if (rates == nullptr && residual == nullptr) fail(Fault::null_argument, "the function is NULL");
    return *this;
  }

  // Calls the user's function. `slope` is y' for a DAE, and is ignored for an ODE.
  int operator()(double t, N_Vector y, N_Vector slope, N_Vector result, void* user_data) const {
    return is_dae() ? residual(t, y, slope, result, user_data) : rates(t, y, result, user_data);
  }

  SUNGpuJacRhsFn rates = nullptr;
  SUNGpuJacResFn residual = nullptr;
};

}  // namespace sungpu

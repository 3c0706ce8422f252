// The function whose Jacobian is taken: an ODE's right-hand side, or a DAE's residual.
#pragma once

#include <sunlinsol/sungpu_jacobian.h>

#include "core/error.hpp"

namespace sungpu {

struct UserFunction {
  bool is_dae() const { return residual != nullptr; }
  const char* name() const { return is_dae() ? "the residual" : "the right-hand side"; }

  // Returns a copy, and throws if both pointers are null.
  UserFunction checked() const {
    if (rates == nullptr && residual == nullptr) fail(Fault::null_argument, "the function is NULL");
    return *this;
  }

  // An ODE ignores the slope.
  int operator()(double t, N_Vector y, N_Vector slope, N_Vector result, void* user_data) const {
    return is_dae() ? residual(t, y, slope, result, user_data) : rates(t, y, result, user_data);
  }

  SUNGpuJacRhsFn rates = nullptr;
  SUNGpuJacResFn residual = nullptr;
};

}  // namespace sungpu

// The fused set-up for CVODE, and for CVODES, which has the same functions under the same names.
#if SUNGPU_CVODES
#include <sunlinsol/sunlinsol_gpuchol_cvodes.h>
#else
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>
#endif

#include "integrators/fused_setup.hpp"

using namespace sungpu;

int SUNLinSol_GpuChol_AttachCVode(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVLsJacFn jac) {
  const auto set_callback = [](void* memory) {
    return CVodeSetLinSysFn(memory, fused::linear_system);
  };
  return fused::attach(__func__,
                       {"CVODE", cvode_mem, CVodeSetLinearSolver, set_callback, CVodeGetErrWeights},
                       S, J, jac);
}

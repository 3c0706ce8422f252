// Attaches the fused set-up (see fused_setup.hpp) and difference-quotient Jacobians to ARKODE.
#include <sunlinsol/sunlinsol_gpuchol_arkode.h>

#include "sundials/differences.hpp"
#include "sundials/fused_setup.hpp"

// Before SUNDIALS 7.1 there are no common ARKode* functions, so those of the ARKStep stepper are
// used.
#if SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR < 701
#include <arkode/arkode_arkstep.h>
#define SUNGPU_ARKODE(function) ARKStep##function
#else
#define SUNGPU_ARKODE(function) ARKode##function
#endif

using namespace sungpu;

namespace {

fused::Integrator for_fusing(void* memory) {
  return {"ARKODE", memory, SUNGPU_ARKODE(SetLinearSolver), SUNGPU_ARKODE(SetJacFn),
          SUNGPU_ARKODE(GetErrWeights)};
}

differences::Integrator for_differences(void* memory) {
  return {"ARKODE", memory, SUNGPU_ARKODE(GetErrWeights), SUNGPU_ARKODE(GetResWeights),
          SUNGPU_ARKODE(GetCurrentStep)};
}

}  // namespace

int SUNLinSol_GpuChol_AttachARKode(void* arkode_mem, SUNLinearSolver S, SUNMatrix J,
                                   ARKLsJacFn jac) {
  return fused::attach(__func__, for_fusing(arkode_mem), S, J, jac);
}

int SUNGpuJac_AttachARKode(void* arkode_mem, SUNMatrix J, ARKRhsFn fi, N_Vector constraints) {
  return differences::attach(__func__, for_differences(arkode_mem), J, {fi}, constraints, [=] {
    return SUNGPU_ARKODE(SetJacFn)(arkode_mem, differences::ode_jacobian);
  });
}

int SUNLinSol_GpuChol_AttachARKodeDQ(void* arkode_mem, SUNLinearSolver S, SUNMatrix J, ARKRhsFn fi,
                                     N_Vector constraints) {
  const int flag = differences::attach(__func__, for_differences(arkode_mem), J, {fi}, constraints);
  if (flag != 0) return flag;
  return fused::attach(__func__, for_fusing(arkode_mem), S, J, differences::ode_jacobian);
}

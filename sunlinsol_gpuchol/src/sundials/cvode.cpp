// Attaches the fused set-up (see fused_setup.hpp) and difference-quotient Jacobians to CVODE. The
// same code serves CVODES, which has the same functions under the same names.
#if SUNGPU_SENSITIVITIES
#include <sunlinsol/sunlinsol_gpuchol_cvodes.h>
#else
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>
#endif

#include "sundials/differences.hpp"
#include "sundials/fused_setup.hpp"

using namespace sungpu;

namespace {

fused::Integrator for_fusing(void* memory) {
  return {"CVODE", memory, CVodeSetLinearSolver, CVodeSetJacFn, CVodeGetErrWeights};
}

differences::Integrator for_differences(void* memory) {
  return {"CVODE", memory, CVodeGetErrWeights, CVodeGetErrWeights, CVodeGetCurrentStep};
}

}  // namespace

int SUNLinSol_GpuChol_AttachCVode(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVLsJacFn jac) {
  return fused::attach(__func__, for_fusing(cvode_mem), S, J, jac);
}

int SUNGpuJac_AttachCVode(void* cvode_mem, SUNMatrix J, CVRhsFn f, N_Vector constraints) {
  return differences::attach(__func__, for_differences(cvode_mem), J, {f}, constraints,
                             [=] { return CVodeSetJacFn(cvode_mem, differences::ode_jacobian); });
}

int SUNLinSol_GpuChol_AttachCVodeDQ(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVRhsFn f,
                                    N_Vector constraints) {
  const int flag = differences::attach(__func__, for_differences(cvode_mem), J, {f}, constraints);
  if (flag != 0) return flag;
  return fused::attach(__func__, for_fusing(cvode_mem), S, J, differences::ode_jacobian);
}

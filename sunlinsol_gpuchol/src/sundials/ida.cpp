// Difference quotients for IDA, and for IDAS, which has the same functions under the same names.
#if SUNGPU_SENSITIVITIES
#include <sunlinsol/sunlinsol_gpuchol_idas.h>
#else
#include <sunlinsol/sunlinsol_gpuchol_ida.h>
#endif

#include "sundials/differences.hpp"

using namespace sungpu;

int SUNGpuJac_AttachIDA(void* ida_mem, SUNMatrix J, IDAResFn res, N_Vector constraints) {
  return differences::attach(
      __func__, {"IDA", ida_mem, IDAGetErrWeights, IDAGetErrWeights, IDAGetCurrentStep}, J,
      {nullptr, res}, constraints, [=] { return IDASetJacFn(ida_mem, differences::dae_jacobian); });
}

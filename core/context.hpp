// Creates a SUNDIALS context without MPI, whatever the release of SUNDIALS.
#pragma once

#include <sundials/sundials_config.h>
#include <sundials/sundials_context.h>

namespace sungpu {

// Returns null on failure. The caller frees the result.
inline SUNContext new_context() {
  SUNContext context = nullptr;
#if SUNDIALS_VERSION_MAJOR >= 7
  SUNContext_Create(SUN_COMM_NULL, &context);
#else
  SUNContext_Create(nullptr, &context);
#endif
  return context;
}

}  // namespace sungpu

// Creates a CVODE integrator that is freed automatically, and whose error messages are stored
// instead of printed. The function is inline so that only programs that call it have to link CVODE.
#pragma once

#include <cvode/cvode.h>

#include <memory>

#include "support/integrator_errors.hpp"

namespace support {

// Returns a BDF integrator that starts from y at time 0. `errors` must outlive the result.
inline std::shared_ptr<void> make_cvode(CVRhsFn rates, N_Vector y, void* user_data,
                                        [[maybe_unused]] IntegratorErrors& errors) {
  std::shared_ptr<void> cvode(CVodeCreate(CV_BDF, y->sunctx),
                              [](void* memory) { CVodeFree(&memory); });
  check(cvode == nullptr ? -1 : 0, "create CVODE");
#if SUNDIALS_VERSION_MAJOR < 7
  check(CVodeSetErrHandlerFn(cvode.get(), IntegratorErrors::keep, &errors), "set an error handler");
#endif
  check(CVodeInit(cvode.get(), rates, 0, y), "allocate CVODE's vectors");
  check(CVodeSetUserData(cvode.get(), user_data), "set CVODE's user data");
  return cvode;
}

}  // namespace support

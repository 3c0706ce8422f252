// An integrator that fails because of one block among many cannot say which block that was. This
// file names the likely one: the block that had the largest weighted error when the integrator last
// computed a norm.
#pragma once

#include <sundials/sundials_context.h>

namespace sungpu {

// Installs an error handler in the context. When an integrator of that context later reports a
// failure, the handler sets this library's last error message. The message names the block that had
// the largest value in the integrator's last norm. Before SUNDIALS 7 a context has no error
// handlers, so the function does nothing.
void name_blocks_in_failures(SUNContext context);

}  // namespace sungpu

// An integrator that fails because of one block among many cannot say which block that was. This
// file names the likely one: the worst block of the integrator's last norm.
#pragma once

#include <sundials/sundials_context.h>

namespace sungpu {

// From now on, when an integrator of this context reports a failure, the library's last error names
// the block that was worst in its last norm. Before SUNDIALS 7 a context has no error handlers, and
// this does nothing.
void name_blocks_in_failures(SUNContext context);

}  // namespace sungpu

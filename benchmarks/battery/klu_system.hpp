// KLU as IDA's linear solver, for builds of SUNDIALS that lack their own module for it.
#pragma once

#include "battery/ida_cell.hpp"

namespace bench {

// One analysis, with KLU's default ordering, serves all cells. A set-up reuses the last pivots, and
// chooses new ones only if those have become poor.
battery::LinearSystem klu_system(const battery::Model& model, N_Vector y);

}  // namespace bench

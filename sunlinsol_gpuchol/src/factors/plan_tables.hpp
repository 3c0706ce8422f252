// The constant tables of a solver's kernels, which later solvers of the same pattern find again.
#pragma once

#include <cstdint>

#include "core/tables.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/plan.hpp"

namespace sungpu {

// core/tables.hpp has the contract of build(view, upload). It may read the plan, the structure's
// pattern and the device's properties; anything else that it reads must go into `variant`.
template <class View, class Build>
Tables<View> plan_tables(const symbolic::Plan& plan, const Structure& structure, const Build& build,
                         std::int64_t variant = 0) {
  return {structure.executor(), {structure.pattern().serial, plan.serial, variant}, build};
}

}  // namespace sungpu

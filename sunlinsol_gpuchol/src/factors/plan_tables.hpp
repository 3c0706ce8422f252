// The constant tables of a solver's kernels, which later solvers of the same pattern find again.
#pragma once

#include <cstdint>

#include "analysis/plan.hpp"
#include "matrix.hpp"
#include "runtime/tables.hpp"

namespace sungpu {

// runtime/tables.hpp has the contract of build(view, upload). It may read the plan, the structure's
// pattern and the device's properties; anything else that it reads must go into `variant`.
template <class View, class Build>
Tables<View> plan_tables(const analysis::Plan& plan, const Structure& structure, const Build& build,
                         std::int64_t variant = 0) {
  return {structure.executor(), {structure.pattern().serial, plan.serial, variant}, build};
}

}  // namespace sungpu

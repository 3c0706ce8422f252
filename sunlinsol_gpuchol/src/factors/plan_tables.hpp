// Builds the constant tables of a solver's kernels, and caches them for later solvers of the same
// pattern and plan.
#pragma once

#include <cstdint>

#include "core/tables.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/plan.hpp"

namespace sungpu {

// core/tables.hpp gives the contract of build(view, upload). That function may read the plan, the
// structure's pattern and the device's properties. Anything else that it reads must be encoded in
// `variant`, which is part of the cache's key.
template <class View, class Build>
Tables<View> plan_tables(const symbolic::Plan& plan, const Structure& structure, const Build& build,
                         std::int64_t variant = 0) {
  return {structure.executor(), {structure.pattern().serial, plan.serial, variant}, build};
}

// This form is for tables that depend on the plan alone, and that View::build(plan, upload) builds.
template <class View>
Tables<View> plan_tables(const symbolic::Plan& plan, const Structure& structure) {
  return plan_tables<View>(plan, structure,
                           [&](View& view, TableUpload& upload) { view.build(plan, upload); });
}

}  // namespace sungpu

// Builds the constant tables of a solver's kernels, and caches them for later solvers of the same
// pattern and plan.
#pragma once

#include <cstdint>

#include "core/tables.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/plan.hpp"

namespace sungpu {

// Returns the tables that build(view, upload) makes, or a cached copy of them. core/tables.hpp
// gives the contract of `build`. It may read the plan, the structure's pattern and the device's
// properties. Anything else that it reads must be encoded in `variant`, which is part of the
// cache's key. Otherwise the cache could return tables that were built for different inputs.
template <class View, class Build>
Tables<View> plan_tables(const symbolic::Plan& plan, const Structure& structure, const Build& build,
                         std::int64_t variant = 0) {
  return {structure.executor(), {structure.pattern().serial, plan.serial, variant}, build};
}

// This overload is for tables that depend on the plan alone. View::build(plan, upload) builds them.
template <class View>
Tables<View> plan_tables(const symbolic::Plan& plan, const Structure& structure) {
  return plan_tables<View>(plan, structure,
                           [&](View& view, TableUpload& upload) { view.build(plan, upload); });
}

}  // namespace sungpu

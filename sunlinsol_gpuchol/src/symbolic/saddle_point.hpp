// Orders a saddle point [K, B; C, 0] so that it needs no row exchanges.
//
// A *constraint* is an unknown with a zero on the diagonal. If each constraint is eliminated after
// all unknowns of K that it touches, every leading submatrix is a smaller saddle point that has
// whole rows of C and whole columns of B. Such a matrix is regular if the symmetric part of K is
// definite and C = B^T has full rank (Bridson, 2007). Other matrices often succeed too, and the
// check of the factors decides.
#pragma once

#include <optional>
#include <vector>

#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// Returns a plan for LU, or nothing unless each constraint's row and column share an unknown of K.
std::optional<Plan> saddle_point_plan(const Graph& pattern, const std::vector<bool>& is_constraint,
                                      Target target);

}  // namespace sungpu::symbolic

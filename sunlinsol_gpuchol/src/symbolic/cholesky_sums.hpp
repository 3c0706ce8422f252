// Writes a Cholesky factorisation A = C C^T, and the solve with it, as sums for sum_schedule.hpp.
//
// The array starts with the factors in the layout of an exact, symmetric plan. They are the columns
// of C, with the inverse of C's diagonal in place of 1/D. Each product then has two operands, where
// L D^-1 L^T would need three. A vector follows, in the caller's order of the unknowns.
#pragma once

#include <vector>

#include "symbolic/plan.hpp"
#include "symbolic/sum_schedule.hpp"

namespace sungpu::symbolic {

// These turn A's lower triangle into the factors. They include the sums of forward_sums(), which a
// caller may use for the border of factors/factor_check.hpp.
std::vector<Sum> factor_sums(const Plan& plan);

// The first divides the vector by C, and the second by C^T.
std::vector<Sum> forward_sums(const Plan& plan);
std::vector<Sum> backward_sums(const Plan& plan);

}  // namespace sungpu::symbolic

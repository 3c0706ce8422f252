// Writes the factorisation of a symmetric block, and its check, as sums for sum_schedule.hpp.
//
// The array starts with A's lower triangle in the layout of an exact, symmetric plan. Some vectors
// follow, in the order of the pivots; factors/factor_check.hpp defines their symbols. A sum whose
// target lies in a vector is meant to add the absolute values of its products.
#pragma once

#include <vector>

#include "core/portability.hpp"
#include "symbolic/plan.hpp"
#include "symbolic/sum_schedule.hpp"

namespace sungpu::symbolic {

// Cholesky has only the first of these vectors.
enum SumVector { kW, kY, kC, kH, kSumVectors };

SUNGPU_HOST_DEVICE constexpr int element_of(SumVector vector, int pivot, int entries, int n) {
  return entries + vector * n + pivot;
}

// Computes A = C C^T, and leaves the columns of C with the inverse of its diagonal in place of 1/D.
// Each product then has two operands. The vector w, which must start as s, is divided by C.
std::vector<Sum> cholesky_sums(const Plan& plan);

// The next three serve LDL^T, whose products have three operands. This one computes c and h, which
// must start as zero, and must come before the factorisation.
std::vector<Sum> size_sums(const Plan& plan);

// Computes the factors of plan.hpp, and the border. y must start as h, and w as s. The block is
// symmetric, so w is the plain y too.
std::vector<Sum> ldlt_sums(const Plan& plan);

// Computes y = |D^-1| |D + U| c, and then w = |L| y. y must start as c, and w as zero.
std::vector<Sum> growth_sums(const Plan& plan);

}  // namespace sungpu::symbolic

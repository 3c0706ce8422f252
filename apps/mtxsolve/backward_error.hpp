// Measures how well a solution satisfies each of its equations.
#pragma once

#include <vector>

#include "mtxsolve/matrix_market.hpp"

namespace mtxsolve {

// Returns the largest |b - A x|_i / (|A| |x| + |b|)_i: the least relative change in each entry of A
// and b that makes x exact (Oettli and Prager, 1964). No scaling of rows or columns changes it, so
// a huge row cannot hide a fault in the others. Throws if x is not finite.
double backward_error(const Triplets& a, const std::vector<double>& x,
                      const std::vector<double>& b);

}  // namespace mtxsolve

// Measures how well a solution satisfies each of its equations.
#pragma once

#include <vector>

#include "mtxsolve/matrix_market.hpp"

namespace mtxsolve {

// Returns the componentwise backward error, which is the largest |b - A x|_i / (|A| |x| + |b|)_i.
// It is the smallest relative change in the entries of A and b that makes x exact (Oettli and
// Prager, 1964). Scaling rows or columns does not change it, so a row with huge values cannot hide
// an error in another row. Throws if x is not finite.
double backward_error(const Triplets& a, const std::vector<double>& x,
                      const std::vector<double>& b);

}  // namespace mtxsolve

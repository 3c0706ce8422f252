// Measures how much each preconditioner helps on one large matrix.
#pragma once

#include <vector>

#include "comparison.hpp"

namespace bench {

// Times a Setup and a solve by BiCGStab with each preconditioner. The peer is BiCGStab without a
// preconditioner. If a run breaks down or does not converge, a note is printed instead.
std::vector<Comparison> compare_preconditioners(const LargeMatrix& a, const Testbed& testbed);

}  // namespace bench

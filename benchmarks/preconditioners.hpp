// What each preconditioner is worth on one large matrix.
#pragma once

#include <vector>

#include "comparison.hpp"

namespace bench {

// A Setup and a solve by BiCGStab with each preconditioner; the peer is the same with none. One
// that breaks down or does not converge gets a printed note.
std::vector<Comparison> compare_preconditioners(const LargeMatrix& a, const Arena& arena);

}  // namespace bench

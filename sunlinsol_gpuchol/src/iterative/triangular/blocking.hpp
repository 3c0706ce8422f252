// Recursive blocking (Lu, Niu and Liu, ICPP 2020), which cuts a schedule into runs of levels and
// chooses a method for each.
#pragma once

#include <sunlinsol/sungpu_triangle.h>

#include <limits>
#include <vector>

#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

// A run of levels, which forms a small triangle on the diagonal. All terms to the left of that
// triangle are the leaf's *strip*, and are applied as one matrix-vector product.
struct Leaf {
  int first_level, end_level;
  SUNGpuTriangleMethod method;
};

struct BlockingRules {
  SUNGpuTriangleMethod method = SUNGPUTRIANGLE_AUTO;
  int most_nodes = std::numeric_limits<int>::max();  // in a leaf with several levels
  int most_nodes_on_chip = 0;
};

// Cuts a schedule into leaves. `levels` is Schedule::levels, including the element that marks the
// end.
std::vector<Leaf> cut_leaves(const std::vector<Level>& levels, const BlockingRules& rules);

}  // namespace sungpu::triangular

// Recursive blocking (Lu, Niu and Liu, ICPP 2020), which cuts a triangular solve into runs of
// consecutive levels, and chooses a method for each run. A *level* is a set of rows that can be
// solved in parallel; see schedule.hpp.
#pragma once

#include <sunlinsol/sungpu_triangle.h>

#include <limits>
#include <vector>

#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

// A *leaf* is a run of consecutive levels that is solved by one method. Its rows form a small
// triangle on the diagonal of the sorted matrix. The entries of those rows to the left of that
// triangle are the leaf's *strip*. They multiply unknowns that are already solved, so they can be
// applied as one matrix-vector product.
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

// Recursive blocking (Lu, Niu and Liu, ICPP 2020): which runs of levels get which method.
#pragma once

#include <sunlinsol/sungpu_triangle.h>

#include <limits>
#include <vector>

#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

// A triangle on the diagonal. The rectangles of the recursion that lie to its left are its *strip*,
// and make one product.
struct Leaf {
  int first_level, end_level;
  SUNGpuTriangleMethod method;
};

struct BlockingRules {
  SUNGpuTriangleMethod method = SUNGPUTRIANGLE_AUTO;
  int most_nodes = std::numeric_limits<int>::max();  // of a leaf with several levels
  int most_nodes_on_chip = 0;
};

// `levels` is a Schedule's, with its end mark.
std::vector<Leaf> cut_leaves(const std::vector<Level>& levels, const BlockingRules& rules);

}  // namespace sungpu::triangular

// The repair of one large block, on the host.
#pragma once

#include <cstdint>
#include <vector>

#include "matrix/matrix.hpp"

namespace sungpu::repair {

struct PivotedBlock {
  int status = 0;
  std::vector<int> pivot_row, pivot_column;

  // As repaired_set.hpp lays them out.
  std::vector<double> reals;
  std::vector<int> integers;
};

// Waits for the block's values. Unless the status is kRepaired, the rest means nothing.
PivotedBlock pivot_on_host(const Structure& structure, const MatrixView& a, std::int64_t block,
                           bool for_newton);

}  // namespace sungpu::repair

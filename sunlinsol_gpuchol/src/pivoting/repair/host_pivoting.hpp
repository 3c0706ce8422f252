// Factors one block with exchanges on the host. That repairs a large block, and also finds the
// pivots for a plan that has exchanges built in.
#pragma once

#include <cstdint>
#include <vector>

#include "matrix/matrix.hpp"

namespace sungpu::repair {

struct PivotedBlock {
  int status = 0;
  std::vector<int> pivot_row, pivot_column;

  // The block's values, scales and factors, in the layout of repaired_set.hpp.
  std::vector<double> reals;
  std::vector<int> integers;
};

// Waits for the executor, to download the block's values. The result's arrays are valid only if its
// status is kRepaired.
PivotedBlock pivot_on_host(const Structure& structure, const MatrixView& a, std::int64_t block,
                           bool for_newton);

}  // namespace sungpu::repair

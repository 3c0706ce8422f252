// Factors one block with exchanges on the host. This has two uses. It repairs a rejected block that
// is too large for the dense kernels, and it finds the pivots that direct/exchanged_factors.hpp
// applies to a whole batch.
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

// Downloads the block's values, which blocks until the executor's queued work is done, and factors
// the block. The result's arrays are valid only if its status is kRepaired.
PivotedBlock pivot_on_host(const Structure& structure, const MatrixView& a, std::int64_t block,
                           bool for_newton);

// Only pairs the block's rows with its columns, as that function does first. Returns the row of
// each column, or nothing if the block's zeros alone make it singular.
std::vector<int> pair_on_host(const Structure& structure, const MatrixView& a, std::int64_t block);

}  // namespace sungpu::repair

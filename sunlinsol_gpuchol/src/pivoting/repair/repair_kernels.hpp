// The kernels that each back end supplies for repairing blocks, that is, for factoring rejected
// blocks again with exchanges. They queue their work on the structure's executor, and all pointers
// are in that executor's memory space.
#pragma once

#include "factors/block_status.hpp"
#include "matrix/matrix.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu {

struct RepairedBlocks {
  static constexpr int kAny = -1;

  const repair::RepairedSet* set;
  // How many blocks the set will hold when the kernel runs. It is kAny if that is unknown, because
  // the launch is being captured in a CUDA graph.
  int count;
};

// Factors all blocks of the set with exchanges, and reports as Repairs::factor does. The blocks
// must have at most kLargestDense unknowns.
using RepairSmall = void(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                         bool for_newton, Report report);

// Solves for the blocks of the set whose status is kRepaired, whether their factors are dense or
// sparse. The work is queued on `executor`, which need not be the structure's.
using SolveRepaired = void(const Structure& structure, const Executor& executor,
                           RepairedBlocks blocks, const int* statuses, const RightHandSides& sides);

namespace cpu {
RepairSmall repair_small;
SolveRepaired solve_repaired;
}  // namespace cpu

namespace cuda {
RepairSmall repair_small;
SolveRepaired solve_repaired;
}  // namespace cuda

}  // namespace sungpu

// The kernels that each back end supplies for repairing blocks. They queue their work on the
// structure's executor, and all pointers are in that executor's memory space.
#pragma once

#include "matrix/matrix.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu {

struct RepairedBlocks {
  static constexpr int kAny = -1;

  const repair::RepairedSet* set;
  int count;  // how many blocks the set holds when the kernel runs, or kAny
};

// Factors all blocks of the set with row exchanges, and writes their statuses.
using RepairSmall = void(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                         bool for_newton, int* statuses);

// Solves for the blocks of the set whose status is kRepaired, whether they are small or large.
using SolveRepaired = void(const Structure& structure, RepairedBlocks blocks, const int* statuses,
                           const RightHandSides& sides);

namespace cpu {
RepairSmall repair_small;
SolveRepaired solve_repaired;
}  // namespace cpu

namespace cuda {
RepairSmall repair_small;
SolveRepaired solve_repaired;
}  // namespace cuda

}  // namespace sungpu

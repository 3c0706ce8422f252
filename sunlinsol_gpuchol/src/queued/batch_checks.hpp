// Two checks of a batch's values: whether each block equals its transpose, as Cholesky and LDL^T
// need, and whether its values are finite.
#pragma once

#include <cmath>

#include "factors/block_status.hpp"
#include "factors/mirror_pair.hpp"
#include "factors/row_kernels.hpp"
#include "matrix/matrix.hpp"

namespace sungpu {

// Compares the two values of every pair in every block, and sets the flag `unsymmetric` if any
// differ. It also gives a failure status to each block in which a pair differs or is not finite. If
// report.statuses is null, it writes no status, and stops at the first pair that differs.
using CheckSymmetry = void(const Structure& structure, const Buffer<MirrorPair>& pairs,
                           const MatrixView& a, Report report);
namespace cpu {
CheckSymmetry check_symmetry;
}
namespace cuda {
CheckSymmetry check_symmetry;

// Lists the blocks whose status is not kFactored, in any order, from list[1] on. It sets
// list[0].block to their number, even if the list has no space for all.
void list_suspects(const Executor& executor, const Buffer<int>& statuses, Buffer<Suspect>& list);
}  // namespace cuda

// Gives the status kNotFinite to each block that holds an infinity or a NaN. No factorisation
// kernel accepts such a block, so the accepted blocks need not be read. The threads of several rows
// may write a block's status at once. That race is harmless, because they all write the same value.
struct MarkNotFinite {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    int& result = statuses[row.block];
    if (result == block_status::kFactored || result == block_status::kUnproven) return;
    bool finite = true;
    row.for_each_entry(a, [&](int /*j*/, double value) { finite &= std::isfinite(value); });
    if (!finite) result = block_status::kNotFinite;
  }

  MatrixView a;
  int* statuses;
};

}  // namespace sungpu

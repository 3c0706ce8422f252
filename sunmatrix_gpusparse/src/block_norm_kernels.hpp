// The CPU's and the GPU's search for the block with the largest weighted RMS norm; see
// block_norm.hpp.
#pragma once

#include <cstdint>

#include "core/batch_shape.hpp"
#include "core/buffer.hpp"

namespace sungpu {

struct WeightedVector {
  const double* x;
  const double* weights;
  const double* mask;  // or null; only unknowns with a positive mask count

  SUNGPU_HOST_DEVICE double square(std::int64_t k) const {
    const double term = x[k] * weights[k];
    return mask == nullptr || mask[k] > 0 ? term * term : 0;
  }
};

struct BlockScore {
  double sum_of_squares;
  int block;

  SUNGPU_HOST_DEVICE static BlockScore none() { return {-1, 0}; }
};

// Returns the score with the larger sum of squares. NaN counts as larger than any number, and a tie
// goes to the block with the lower index. With these rules, the result of a search does not depend
// on the order in which scores are combined.
SUNGPU_HOST_DEVICE inline BlockScore worse(BlockScore a, BlockScore b) {
  const bool a_is_nan = a.sum_of_squares != a.sum_of_squares;
  const bool b_is_nan = b.sum_of_squares != b.sum_of_squares;
  if (a_is_nan != b_is_nan) return a_is_nan ? a : b;
  if (a_is_nan || a.sum_of_squares == b.sum_of_squares) return a.block < b.block ? a : b;
  return a.sum_of_squares > b.sum_of_squares ? a : b;
}

// The search for the block with the largest norm is divided among at most this many CPU threads or
// thread blocks.
inline constexpr int kNormParts = 384;

// Device memory in which the thread blocks of a search combine their results. It must be zeroed
// before the first search.
struct NormWorkspace {
  BlockScore worst;
  BlockScore parts[kNormParts];  // NOLINT(modernize-avoid-c-arrays): device code writes it
  unsigned finished;             // counts finished parts; zero between searches
};

namespace cpu {
BlockScore find_worst_block(BatchShape shape, WeightedVector vector);
}

namespace cuda {
// Returns the score of the block with the largest norm. It waits for the executor's stream.
BlockScore find_worst_block(Executor& executor, BatchShape shape, WeightedVector vector,
                            NormWorkspace* workspace);
}  // namespace cuda

}  // namespace sungpu

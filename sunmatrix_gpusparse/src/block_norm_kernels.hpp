// What a back end supplies for the worst-block norm.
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

// A NaN is worst of all, and the lower block wins a tie: the order of combining does not matter.
SUNGPU_HOST_DEVICE inline BlockScore worse(BlockScore a, BlockScore b) {
  const bool a_is_nan = a.sum_of_squares != a.sum_of_squares;
  const bool b_is_nan = b.sum_of_squares != b.sum_of_squares;
  if (a_is_nan != b_is_nan) return a_is_nan ? a : b;
  if (a_is_nan || a.sum_of_squares == b.sum_of_squares) return a.block < b.block ? a : b;
  return a.sum_of_squares > b.sum_of_squares ? a : b;
}

// A search is cut into at most this many parts.
inline constexpr int kNormParts = 384;

// Where the parts of a search on the device meet. It starts as zeros.
struct NormWorkspace {
  BlockScore worst;
  BlockScore parts[kNormParts];  // NOLINT(modernize-avoid-c-arrays): device code writes it
  unsigned finished;             // parts; zero between searches
};

namespace cpu {
BlockScore find_worst_block(BatchShape shape, WeightedVector vector);
}

namespace cuda {
// Waits for the stream.
BlockScore find_worst_block(Executor& executor, BatchShape shape, WeightedVector vector,
                            NormWorkspace* workspace);
}  // namespace cuda

}  // namespace sungpu

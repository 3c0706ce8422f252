// The worst-block norm. An integrator's RMS norm averages over the whole batch, so 10,000 idle
// blocks would let an active one err 100 times as much as it may alone.
#pragma once

#include <sundials/sundials_nvector.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "core/batch_shape.hpp"
#include "core/executor.hpp"
#include "matrix/block_norm_kernels.hpp"

namespace sungpu {

struct WorstBlock {
  static constexpr int kUnknown = -1;

  int block;
  double norm;
};

// The norm of one batch. A matrix has one that it lends to vectors; see vector_norms.hpp.
class BlockNorm {
 public:
  BlockNorm(BatchShape batch, std::shared_ptr<Executor> executor);

  // Among this rank's blocks. The mask may be null.
  WorstBlock find_worst(N_Vector x, N_Vector weights, N_Vector mask);

  BatchShape shape;
  bool enabled = true;  // if not, vectors that have it use SUNDIALS' average

  // The block that was worst when an integrator last took the norm, if it is on this rank.
  std::atomic<int> limiting_block{WorstBlock::kUnknown};

 private:
  std::shared_ptr<Executor> executor_;
  Buffer<NormWorkspace> workspace_;  // for device vectors, from the first on
  std::mutex mutex_;                 // SUNDIALS lets threads take norms of different clones at once
};

}  // namespace sungpu

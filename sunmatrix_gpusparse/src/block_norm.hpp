// The worst-block norm: the largest weighted RMS norm of any one block. An integrator's own RMS
// norm averages over the whole batch, so the error of one block can hide among the others. Beside
// 10,000 blocks that hardly change, one rapidly changing block would be allowed 100 times the error
// that it would be allowed on its own.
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

// Computes the worst-block norm (the largest weighted RMS norm of any block) for one shape of
// batch. Each matrix has one such object, which vectors use through vector_norms.hpp.
class BlockNorm {
 public:
  BlockNorm(BatchShape batch, std::shared_ptr<Executor> executor);

  // Finds the block with the largest norm among this rank's blocks. The mask may be null.
  WorstBlock find_worst(N_Vector x, N_Vector weights, N_Vector mask);

  BatchShape shape;
  bool enabled = true;  // if false, vectors with this norm fall back on SUNDIALS' RMS norm

  // The block that had the largest norm when an integrator last computed the norm. It is
  // WorstBlock::kUnknown if that block is on another MPI rank.
  std::atomic<int> limiting_block{WorstBlock::kUnknown};

 private:
  std::shared_ptr<Executor> executor_;
  Buffer<NormWorkspace> workspace_;  // allocated for the first device vector
  std::mutex mutex_;                 // threads may take the norms of different clones at once
};

}  // namespace sungpu

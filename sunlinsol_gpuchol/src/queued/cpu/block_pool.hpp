// The CPU's pool of blocks; see queued/block_pool.hpp. A pool is small enough for one core's cache,
// and is used by one thread. Its factors are always doubles.
#pragma once

#include <cstdint>
#include <memory>

#include "queued/block_pool.hpp"

namespace sungpu::cpu {

// The values of a list's blocks, as a SIMD kernel wants them: entry k of the list's block b is
// values[k * stride + b]. They must be padded to a whole group of SIMD lanes.
struct SideBySide {
  const double* values = nullptr;
  std::int64_t stride = 0;
};

class BlockPool : public sungpu::BlockPool {
 public:
  // Returns the pool with the widest SIMD lanes that the processor has.
  static std::unique_ptr<BlockPool> make(std::shared_ptr<const Pattern> pattern, int blocks,
                                         std::shared_ptr<Executor> executor, PoolOptions options);
  virtual ~BlockPool() = default;

  // If `listed` has values, they are read in place of those of `a`, which saves transposing them.
  // A repair still reads those of `a`.
  virtual void factor(const MatrixView& a, BlockList list, SideBySide listed) = 0;

  // Solves for the blocks whose flag in `wanted` is set, all of which must have factors. `sides`
  // holds n values for each block, and those of the wanted blocks become their solutions.
  virtual void solve(const bool* wanted, double* sides) = 0;

  // Does the same for the first `count` blocks, none of which may have been repaired. Value i of
  // block b is sides[i * stride + b], and the blocks are padded to a whole group of SIMD lanes.
  virtual void solve_side_by_side(int count, double* sides, std::int64_t stride) = 0;

  virtual std::size_t bytes() const = 0;

 protected:
  using sungpu::BlockPool::BlockPool;
};

}  // namespace sungpu::cpu

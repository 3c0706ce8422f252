// The GPU's pool of blocks; see queued/block_pool.hpp. It has no kernel that solves. The caller's
// own kernel does that through a PoolSolver, after it has formed a right-hand side.
#pragma once

#include <memory>

#include "queued/block_pool.hpp"
#include "queued/cuda/row_solve.cuh"

namespace sungpu::cuda {

// The device functions of this struct are for a Row of lanes() threads. Their `Kind` must be the
// layout of `stored`.
struct PoolSolver {
  using Layout = StoredFactors::Layout;

  // Whether the two vectors that solve() takes must lie in shared memory. If not, they may be too
  // long for it.
  __host__ __device__ static constexpr bool works_on_chip(Layout kind) {
    return kind != Layout::planned;
  }

  int lanes() const {
    return stored.layout == Layout::square ? lanes_for_square(pattern.n) : kWarp;
  }

  // The doubles of shared memory that those two vectors take together. The number is even.
  __host__ __device__ int values_on_chip(Layout kind) const {
    if (!works_on_chip(kind)) return 0;
    return 2 * pattern.n + (kind == Layout::square ? 0 : kMostPartials);
  }

  template <Layout Kind>
  __device__ void prefetch(int block) const {
    RowSolve<Kind>(stored, pattern.n, block).prefetch_factors();
  }

  // Overwrites `side` by the solution, for a block whose status says that it has factors. `work`
  // follows `side` if they lie in shared memory, and otherwise has space for n doubles.
  template <Layout Kind>
  __device__ void solve(int block, int status, double* side, double* work) const {
    if (status == block_status::kRepaired) return solve_repaired(block, side);
    RowSolve<Kind>(stored, pattern.n, block).run(side, work);
  }

  // This path is rare. As a call it adds nothing to the registers that the common one needs.
  __device__ __noinline__ void solve_repaired(int block, double* side) const {
    Row::sync();
    reserve.of<Row>(pattern, block).solve_densely(side);
    Row::sync();
  }

  StoredFactors stored;
  PatternView pattern;
  repair::ReserveView reserve;
};

class BlockPool : public sungpu::BlockPool {
 public:
  BlockPool(std::shared_ptr<const Pattern> pattern, int blocks, std::shared_ptr<Executor> executor,
            PoolOptions options);

  // Queues the work on the pool's executor. `weights` is read only in single precision.
  void factor(const MatrixView& a, BlockList list, Weights weights);

  PoolSolver solver() const {
    return {kernels_->stored(), structure_.pattern_view(), reserve_.view()};
  }
  std::size_t bytes() const { return shared_bytes() + flags_.bytes() + kernels_->bytes(); }

 private:
  Buffer<BatchFlags> flags_;  // the kernels write them, and nothing reads them
  std::unique_ptr<ListKernels> kernels_;
  std::size_t repair_bytes_ = 0;  // of shared memory, or 0 if a repair does not fit there
};

}  // namespace sungpu::cuda

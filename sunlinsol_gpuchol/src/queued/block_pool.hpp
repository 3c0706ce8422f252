// A *pool* is a batch whose blocks are factored and solved at different times, as an integrator
// needs in which every cell takes its own steps. This file has what the two back ends share; their
// classes are in cpu/block_pool.hpp and cuda/block_pool.cuh.
//
// A pool factors shift M + scale J by LU for a list of blocks, each with a scale of its own; see
// MatrixView. It writes a status for each, never waits for the device, and takes no decision for
// the batch as a whole. Its kernels depend on the pattern and the machine alone, so a block gets
// the same bits at any index of a pool of any size. The factors are checked for use in a Newton
// iteration.
#pragma once

#include <memory>

#include "factors/block_list.hpp"
#include "factors/factors.hpp"
#include "pivoting/repair/reserve.hpp"

namespace sungpu {

struct PoolOptions {
  // Whether a rejected block is factored again with exchanges. An ODE's integrator has a cheaper
  // cure, since its matrix tends to the identity as the step shrinks.
  bool repairs = false;
  Precision precision = Precision::full;
};

SUNGPU_HOST_DEVICE constexpr bool has_factors(int status) {
  return status == block_status::kFactored || status == block_status::kRepaired;
}

class BlockPool {
 public:
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;

  // Returns the view of all blocks' values, with a shift of 1.
  MatrixView matrices(const double* values, const double* scales, const double* mass) const {
    return {structure_.pattern_view(), values, 0, 1, 1, scales, mass};
  }

  const int* statuses() const { return statuses_.data(); }

 protected:
  static constexpr FactorCheck kCheck{/*cholesky=*/false, /*for_newton=*/true};

  // The pattern must be sorted CSR without duplicates, and hold the whole diagonal.
  BlockPool(std::shared_ptr<const Pattern> pattern, int blocks, std::shared_ptr<Executor> executor,
            PoolOptions options);
  ~BlockPool() = default;

  std::size_t shared_bytes() const {
    return structure_.bytes() + statuses_.bytes() + reserve_.bytes();
  }

  Structure structure_;
  SharedPlan plan_;
  Buffer<int> statuses_;
  repair::Reserve reserve_;
};

}  // namespace sungpu

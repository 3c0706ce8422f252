// Holds the *repaired* blocks: those that the kernels without pivoting rejected, and that were
// factored again with exchanges. The memory is proportional to the number of such blocks, so a
// batch without any needs almost none.
#pragma once

#include <memory>
#include <vector>

#include "factors/block_status.hpp"
#include "matrix/matrix.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu::repair {

class Repairs {
 public:
  explicit Repairs(std::shared_ptr<const Structure> structure);

  // Replaces the set of repaired blocks by `blocks`, which must be in rising order, and factors
  // them. Each block gets the status kRepaired, or a bad-pivot status if it is singular. The latter
  // also sets the flag `failed`.
  void factor(const MatrixView& a, const std::vector<int>& blocks, bool for_newton, Report report);

  // Solves for the repaired blocks, and calls solve_others(), which must queue the solve for all
  // other blocks. Neither may touch the other's unknowns, since a GPU runs them side by side.
  template <class SolveOthers>
  void solve(const int* statuses, const RightHandSides& sides, bool capturing,
             const SolveOthers& solve_others) const {
    // A CUDA graph may be replayed after a later Setup has repaired blocks. So while a graph is
    // being captured, the kernel is launched even if the set is empty.
    if (set_on_host_.count == 0 && !capturing) return solve_others();
    Executor& main = *structure_->executor();
    Executor& own = side_ && !capturing ? *side_ : main;
    own.order(main.stream(), own.stream());
    solve_others();  // It may throw, which must leave no work on the second stream.
    queue_solve(own, statuses, sides, capturing);
    own.order(own.stream(), main.stream());
  }

  std::size_t bytes() const;

  // Returns the bytes that each repaired block takes. It returns 0 for blocks with more than
  // kLargestDense unknowns, because their factors are sparse and their fill is not known in
  // advance.
  static std::size_t bytes_for_each(const Pattern& pattern);

 private:
  void factor_small(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                    Report report);
  void factor_large(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                    Report report);
  void queue_solve(const Executor& executor, const int* statuses, const RightHandSides& sides,
                   bool capturing) const;
  void publish(std::vector<Record> records, std::size_t reals, std::size_t integers);

  std::shared_ptr<const Structure> structure_;
  std::shared_ptr<Executor> side_;  // a second stream, which the first repair on a GPU makes

  // Kernels find the three arrays below through set_. The address of set_ never changes, so a Solve
  // that is captured in a CUDA graph stays valid when the arrays are reallocated.
  Buffer<RepairedSet> set_;
  Buffer<Record> records_;
  Buffer<double> reals_;
  Buffer<int> integers_;

  // The sources of the copies to set_ and records_. Keeping them saves a wait for those copies.
  RepairedSet set_on_host_{};
  std::vector<Record> records_on_host_;
};

}  // namespace sungpu::repair

// The blocks that the fast kernels rejected, factored again with exchanges. Its memory follows
// their number, and a batch without any pays nothing.
#pragma once

#include <memory>
#include <vector>

#include "matrix/matrix.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu::repair {

class Repairs {
 public:
  explicit Repairs(std::shared_ptr<const Structure> structure);

  // Replaces the set by these blocks, and writes their statuses: kRepaired, or a bad pivot.
  void factor(const MatrixView& a, const std::vector<int>& blocks, bool for_newton, int* statuses);

  // Writes the unknowns of the repaired blocks alone.
  void solve(const int* statuses, const RightHandSides& sides, bool capturing) const;

  std::size_t bytes() const;

  // Of one small block.
  static std::size_t bytes_for_each(const Pattern& pattern);

 private:
  void factor_small(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                    int* statuses);
  void factor_large(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                    int* statuses);
  void publish(const std::vector<Record>& records, std::size_t reals, std::size_t integers);

  std::shared_ptr<const Structure> structure_;
  int count_ = 0;

  // Kernels reach the set through this, which never moves: a captured Solve then stays valid.
  Buffer<RepairedSet> set_;
  Buffer<Record> records_;
  Buffer<double> reals_;
  Buffer<int> integers_;
};

}  // namespace sungpu::repair

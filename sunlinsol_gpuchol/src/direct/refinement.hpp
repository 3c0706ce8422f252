// Iterative refinement of all blocks, for a user who asks for it and for matched pivots.
#pragma once

#include <memory>
#include <utility>

#include "direct/factorisation.hpp"
#include "direct/row_kernels.hpp"

namespace sungpu {

// This class keeps a copy of the matrix's values, because the user may change them between Setup
// and Solve.
class Refinement {
 public:
  explicit Refinement(std::shared_ptr<Structure> structure)
      : structure_(std::move(structure)),
        values_(structure_->executor(), structure_->shape().blocks, structure_->pattern().slots()),
        b_(structure_->executor(), structure_->shape().length()),
        residual_(structure_->executor(), structure_->shape().length()),
        matrix_(structure_->executor(), 1) {}

  // Returns after the values have been copied.
  void remember(const MatrixView& a) {
    structure_->executor()->copy(values_.data(), a.values, values_.bytes());
    const MatrixView copy = a.from(a.pattern, values_.data());
    matrix_.upload(&copy);
  }

  void solve(Factorisation& factorisation, const RightHandSides& sides, int steps) const {
    Executor& executor = *structure_->executor();
    double* r = residual_.data();
    for (const auto [b, x] : sides) {
      executor.copy(b_.data(), b, b_.bytes());
      factorisation.solve({1, {{b, x}}});
      for (int step = 0; step < steps; ++step) {
        for_each_row(executor, structure_->shape(), Residual{matrix_.data(), b_.data(), x, r});
        factorisation.solve({1, {{r, r}}});
        for_each_row(executor, structure_->shape(), AddCorrection{r, x});
      }
    }
  }

  std::size_t bytes() const {
    return values_.bytes() + b_.bytes() + residual_.bytes() + matrix_.bytes();
  }

 private:
  std::shared_ptr<Structure> structure_;
  Buffer<double> values_, b_, residual_;

  // The MatrixView is kept in the executor's memory, rather than passed as a kernel argument. A
  // Solve that is captured in a CUDA graph thus sees the shift and scale of a later Setup.
  Buffer<MatrixView> matrix_;
};

}  // namespace sungpu

// What the solvers of both stand-ins have in common: LU of a legacy matrix, on a stream of its own.
#pragma once

#include <memory>
#include <optional>

#include "compat/legacy_matrix.hpp"
#include "direct/caller/caller.hpp"
#include "direct/solver.hpp"

namespace sungpu::compat {

class LegacySolver {
 public:
  // It starts on the matrix's stream. The pattern is not needed until the first Setup.
  LegacySolver(N_Vector y, LegacyMatrix& matrix);

  Executor& executor() const { return *adapter_.executor(); }
  std::size_t bytes() const { return solver_ ? solver_->bytes() : 0; }

  // Keeps the factors. The next use of the pattern looks at it again, even if it is fixed.
  void initialize();

  // Both throw Fault::bad_block, after doing their work, if some block has failed.
  void setup(LegacyMatrix& matrix);
  void solve(N_Vector x, N_Vector b);

  // Whether there are factors, but of another matrix or of an earlier version of this one.
  bool lags_behind(const LegacyMatrix& matrix) const {
    return factored_ != Serial::none && factored_ != matrix.version();
  }

  // It is lent no norm, since the originals leave SUNDIALS' average as it is.
  Caller caller;

 private:
  Shape shape_;
  Adapter adapter_;
  std::weak_ptr<LegacyMatrix> own_matrix_;  // the constructor's
  std::optional<Solver> solver_;
  Serial factored_ = Serial::none;
  bool just_initialized_ = false;
};

}  // namespace sungpu::compat

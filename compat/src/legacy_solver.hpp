// The core of both stand-in solvers: the LU factorisation of a legacy matrix. The solver has its
// own executor, so its stream may differ from the matrix's.
#pragma once

#include <memory>
#include <optional>

#include "compat/legacy_matrix.hpp"
#include "direct/caller/caller.hpp"
#include "direct/solver.hpp"

namespace sungpu::compat {

class LegacySolver {
 public:
  // The solver starts on the matrix's stream. It does not need the pattern until the first Setup.
  LegacySolver(N_Vector y, LegacyMatrix& matrix);

  Executor& executor() const { return *adapter_.executor(); }
  std::size_t bytes() const { return solver_ ? solver_->bytes() : 0; }

  // Keeps the factors, but has the pattern read again at its next use, even if it is fixed.
  void initialize();

  // Both throw Fault::bad_block, after doing their work, if some block has failed.
  void setup(LegacyMatrix& matrix);
  void solve(N_Vector x, N_Vector b);

  // Whether there are factors, but of another matrix or of an earlier version of this one.
  bool lags_behind(const LegacyMatrix& matrix) const {
    return factored_ != Serial::none && factored_ != matrix.version();
  }

  // Recognises an integrator's calls. It is not given the worst-block norm, because the SUNDIALS
  // solvers that we stand in for leave the RMS norm unchanged.
  Caller caller;

 private:
  Shape shape_;
  Adapter adapter_;
  std::weak_ptr<LegacyMatrix> own_matrix_;  // the matrix given to the constructor
  std::optional<Solver> solver_;
  Serial factored_ = Serial::none;
  bool just_initialized_ = false;
};

}  // namespace sungpu::compat

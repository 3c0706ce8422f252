// The part that the stand-ins for SUNDIALS' batchQR and MAGMA solvers share: the LU factorisation
// of a legacy matrix. The solver has its own executor, so its stream may differ from the matrix's.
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

  // Makes the matrix read its index arrays again when it next needs its pattern, even if the user
  // has declared the pattern fixed. The factors are kept.
  void initialize();

  // If some block could not be factored, setup() and solve() still process the other blocks, and
  // then throw Fault::bad_block.
  void setup(LegacyMatrix& matrix);
  void solve(N_Vector x, N_Vector b);

  // Whether there are factors, but of another matrix or of an earlier version of this one.
  bool lags_behind(const LegacyMatrix& matrix) const {
    return factored_ != Serial::none && factored_ != matrix.version();
  }

  // Tells an integrator's calls from a user's direct calls. SUNLinSol_GpuChol also uses its Caller
  // to give the integrator's vectors the worst-block norm (see block_norm.hpp). This solver does
  // not, because the SUNDIALS solvers that it stands in for leave the vectors' norm unchanged.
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

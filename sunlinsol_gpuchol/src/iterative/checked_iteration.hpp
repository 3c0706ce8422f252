// A Krylov solve that is judged by its true residual.
//
// A preconditioner on the left can make a large residual look small, and integrators accept a solve
// that merely reduced the residual. In both cases the solve returns a Newton correction that is far
// too small, so Newton's iteration wrongly seems to have converged. Here the preconditioner is on
// the right, and success is reported only after b - A x has been computed and measured.
#pragma once

#include <sundials/sundials_linearsolver.h>

#include <memory>
#include <type_traits>

#include "core/ranks.hpp"

namespace sungpu::krylov {

// The callbacks through which SUNDIALS' solvers compute A x and P^-1 r. `precondition` is null if
// there is no preconditioner.
struct Operators {
  void* data;
  SUNATimesFn multiply;
  SUNPSolveFn precondition;
};

struct Goal {
  double tolerance;           // for the 2-norm of the weighted residual
  N_Vector residual_weights;  // or null

  // If the solve is for a Newton correction, this holds the integrator's error weights for the
  // unknowns. Otherwise it is null. A solve for a Newton correction restarts until the residual
  // meets the tolerance, and never returns SUNLS_RES_REDUCED. It also accepts a residual of up to
  // 20 times the tolerance, provided that the residual is at most `share` times the weighted norm
  // of x.
  N_Vector correction_weights;
  double share;
};

class CheckedIteration {
 public:
  // `krylov` must outlive this object, and must already have been initialised with the same
  // `operators`.
  CheckedIteration(SUNLinearSolver krylov, Operators operators);

  // Solves A x = b. The return codes are those of SUNLinSolSolve.
  int solve(N_Vector x, N_Vector b, bool zero_guess, const Goal& goal);

  // iterations(), residual_norm() and residual() describe the last call of solve().
  int iterations() const { return iterations_; }
  double residual_norm() const { return residual_norm_; }
  N_Vector residual() const { return residual_.get(); }

 private:
  struct FreeSolver {
    void operator()(SUNLinearSolver solver) const { SUNLinSolFree(solver); }
  };

  int find_residual(N_Vector x, N_Vector b, N_Vector weights);
  int improve(SUNLinearSolver solver, N_Vector x, N_Vector b, const Goal& goal);
  double weighted_norm(N_Vector vector, N_Vector weights);
  SUNLinearSolver without_restarts();

  SUNLinearSolver krylov_;
  Operators operators_;
  OwnedVector residual_, correction_;
  std::unique_ptr<std::remove_pointer_t<SUNLinearSolver>, FreeSolver> bicgstab_;
  int iterations_ = 0;
  double residual_norm_ = 0;
};

}  // namespace sungpu::krylov

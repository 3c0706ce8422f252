#include "iterative/checked_iteration.hpp"

#include <sunlinsol/sunlinsol_spbcgs.h>

#include <cmath>
#include <new>

namespace sungpu::krylov {
namespace {

// By default, an integrator's tolerance for a linear solve is a twentieth of its tolerance for the
// Newton iteration. The Newton iteration may stop after a single linear solve. We therefore never
// accept a residual above the Newton tolerance, which is this factor times the linear tolerance.
constexpr double kNewtonOverLinear = 20;

// Whether this return code of SUNLinSolSolve means that the solver has left a usable x, even if it
// has not converged.
bool has_iterated(int flag) {
  return flag == 0 || flag == SUNLS_RES_REDUCED || flag == SUNLS_CONV_FAIL;
}

}  // namespace

CheckedIteration::CheckedIteration(SUNLinearSolver krylov, Operators operators)
    : krylov_(krylov),
      operators_(operators),
      residual_(clone_of(SUNLinSolResid(krylov))),
      correction_(clone_of(SUNLinSolResid(krylov))) {}

int CheckedIteration::solve(N_Vector x, N_Vector b, bool zero_guess, const Goal& goal) {
  constexpr int kMostCycles = 32;
  iterations_ = 0;
  if (zero_guess) {
    N_VConst(0, x);
    N_VScale(1, b, residual());
    residual_norm_ = weighted_norm(residual(), goal.residual_weights);
  } else if (const int flag = find_residual(x, b, goal.residual_weights); flag != 0) {
    return flag;
  }

  SUNLinearSolver solver = krylov_;
  for (int cycle = 0; cycle < kMostCycles; ++cycle) {
    const double before = residual_norm_;
    if (before <= goal.tolerance) return 0;
    if (const int flag = improve(solver, x, b, goal); flag != 0) return flag;
    if (residual_norm_ <= goal.tolerance) return 0;
    if (goal.correction_weights == nullptr) {
      return residual_norm_ < before ? SUNLS_RES_REDUCED : SUNLS_CONV_FAIL;
    }
    if (residual_norm_ <= kNewtonOverLinear * goal.tolerance &&
        residual_norm_ <= goal.share * weighted_norm(x, goal.correction_weights)) {
      return 0;
    }
    if (residual_norm_ <= before / 2) continue;
    if (solver != krylov_ || !std::isfinite(residual_norm_)) break;
    solver = without_restarts();
  }
  return SUNLS_CONV_FAIL;
}

// Solves A d = b - A x for a correction d, starting from d = 0, and adds d to x. The current x is
// not passed as an initial guess, because some of SUNDIALS' solvers accept no guess when the
// preconditioner is on the right.
int CheckedIteration::improve(SUNLinearSolver solver, N_Vector x, N_Vector b, const Goal& goal) {
  N_Vector correction = correction_.get();
  N_VConst(0, correction);
  SUNLinSolSetScalingVectors(solver, goal.residual_weights, goal.residual_weights);
  SUNLinSolSetZeroGuess(solver, SUNTRUE);
  const int flag = SUNLinSolSolve(solver, nullptr, correction, residual(), goal.tolerance);
  iterations_ += SUNLinSolNumIters(solver);
  if (!has_iterated(flag)) return flag;
  N_VLinearSum(1, x, 1, correction, x);
  return find_residual(x, b, goal.residual_weights);
}

// Computes b - A x and its weighted norm. If x is 0, A x is set to zero without calling `multiply`,
// because a product that is approximated by finite differences would divide by the norm of x.
int CheckedIteration::find_residual(N_Vector x, N_Vector b, N_Vector weights) {
  if (N_VMaxNorm(x) == 0) {
    N_VConst(0, residual());
  } else if (const int flag = operators_.multiply(operators_.data, x, residual()); flag != 0) {
    return flag < 0 ? SUNLS_ATIMES_FAIL_UNREC : SUNLS_ATIMES_FAIL_REC;
  }
  N_VLinearSum(1, b, -1, residual(), residual());
  residual_norm_ = weighted_norm(residual(), weights);
  return 0;
}

double CheckedIteration::weighted_norm(N_Vector vector, N_Vector weights) {
  if (weights == nullptr) return std::sqrt(N_VDotProd(vector, vector));
  N_VProd(vector, weights, correction_.get());
  return std::sqrt(N_VDotProd(correction_.get(), correction_.get()));
}

// Returns a BiCGStab solver, for when the user's solver has stalled. Restarted methods stall on
// stiff problems, because each restart discards the progress on slowly converging components of the
// error. BiCGStab never restarts, and needs only seven vectors.
SUNLinearSolver CheckedIteration::without_restarts() {
  constexpr int kMostIterations = 256;
  if (bicgstab_) return bicgstab_.get();
  const int side = operators_.precondition != nullptr ? SUN_PREC_RIGHT : SUN_PREC_NONE;
  bicgstab_.reset(SUNLinSol_SPBCGS(residual(), side, kMostIterations, krylov_->sunctx));
  if (!bicgstab_) throw std::bad_alloc();
  SUNLinSolSetATimes(bicgstab_.get(), operators_.data, operators_.multiply);
  SUNLinSolSetPreconditioner(bicgstab_.get(), operators_.data, nullptr, operators_.precondition);
  SUNLinSolInitialize(bicgstab_.get());
  return bicgstab_.get();
}

}  // namespace sungpu::krylov

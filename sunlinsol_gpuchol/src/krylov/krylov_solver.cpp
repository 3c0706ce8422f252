// SUNLinSol_GpuKrylov. An integrator hands a preconditioner's callbacks only the user's data, but
// hands a matrix-iterative solver its Newton matrix. So wrapping the Krylov solver serves every
// integrator alike, with their own logic for reusing Jacobians, and links none of them.
#include <sunlinsol/sunlinsol_gpukrylov.h>
#include <sunlinsol/sunlinsol_pcg.h>
#include <sunlinsol/sunlinsol_spbcgs.h>
#include <sunlinsol/sunlinsol_spfgmr.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunlinsol/sunlinsol_sptfqmr.h>

#include <memory>

#include "options.hpp"
#include "runtime/error.hpp"
#include "runtime/ranks.hpp"

namespace sungpu::krylov {
namespace {

struct Content {
  SUNLinearSolver krylov;
  SUNGpuPrec preconditioner;
  SUNMatrix matrix = nullptr;  // that of the Solve in progress
  bool own_products = true;
  bool initialized = false;
  int last_flag = 0;
};

Content& content_of(SUNLinearSolver S) { return *static_cast<Content*>(S->content); }

template <class KrylovContent>
int side_in(SUNLinearSolver krylov) {
  return static_cast<KrylovContent>(krylov->content)->pretype;
}

// Each of these solvers quietly ignores a preconditioner unless it was made with a side for one.
int preconditioned_side(SUNLinearSolver krylov) {
  const bool has_id = krylov->ops != nullptr && krylov->ops->getid != nullptr;
  switch (has_id ? SUNLinSolGetID(krylov) : SUNLINEARSOLVER_CUSTOM) {
    case SUNLINEARSOLVER_SPGMR: return side_in<SUNLinearSolverContent_SPGMR>(krylov);
    case SUNLINEARSOLVER_SPFGMR: return side_in<SUNLinearSolverContent_SPFGMR>(krylov);
    case SUNLINEARSOLVER_SPBCGS: return side_in<SUNLinearSolverContent_SPBCGS>(krylov);
    case SUNLINEARSOLVER_SPTFQMR: return side_in<SUNLinearSolverContent_SPTFQMR>(krylov);
    case SUNLINEARSOLVER_PCG: return side_in<SUNLinearSolverContent_PCG>(krylov);
    default: fail(Fault::bad_argument, "krylov is none of SPGMR, SPFGMR, SPBCGS, SPTFQMR and PCG");
  }
}

int multiply(void* content, N_Vector x, N_Vector y) {
  return SUNMatMatvec(static_cast<Content*>(content)->matrix, x, y);
}

int precondition(void* content, N_Vector r, N_Vector z, sunrealtype /*tolerance*/, int /*side*/) {
  SUNGpuPrec preconditioner = static_cast<Content*>(content)->preconditioner;
  return agree("SUNGpuPrec_Apply", z, SUNGpuPrec_Apply(preconditioner, z, r));
}

SUNLinearSolver_Type get_type(SUNLinearSolver /*S*/) { return SUNLINEARSOLVER_MATRIX_ITERATIVE; }

SUNLinearSolver_ID get_id(SUNLinearSolver /*S*/) { return SUNLINEARSOLVER_CUSTOM; }

int set_products(SUNLinearSolver S, void* data, SUNATimesFn products) {
  content_of(S).own_products = false;
  return SUNLinSolSetATimes(content_of(S).krylov, data, products);
}

int set_scaling(SUNLinearSolver S, N_Vector left, N_Vector right) {
  return SUNLinSolSetScalingVectors(content_of(S).krylov, left, right);
}

int set_zero_guess(SUNLinearSolver S, sunbooleantype zero) {
  return SUNLinSolSetZeroGuess(content_of(S).krylov, zero);
}

int initialize(SUNLinearSolver S) {
  Content& content = content_of(S);
  content.last_flag = guarded("SUNLinSolInitialize", kSolverCodes, [&] {
    require(
        S->ops->setatimes == nullptr || !content.own_products,
        "SUNLinSol_GpuKrylov_UseIntegratorProducts must be called before the solver is attached");
  });
  if (content.last_flag == 0) content.last_flag = SUNLinSolInitialize(content.krylov);

  content.initialized = content.last_flag == 0;
  return content.last_flag;
}

int setup(SUNLinearSolver S, SUNMatrix A) {
  Content& content = content_of(S);
  const int flag =
      content.preconditioner != nullptr ? SUNGpuPrec_Setup(content.preconditioner, A) : 0;
  // The residual is a clone of the user's vector, and so knows its ranks.
  return content.last_flag = agree("SUNLinSolSetup", SUNLinSolResid(content.krylov), flag);
}

int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, sunrealtype tolerance) {
  Content& content = content_of(S);
  content.last_flag = guarded("SUNLinSolSolve", kSolverCodes, [&] {
    require(content.initialized, "SUNLinSolInitialize has not been called");
    content.matrix = content.own_products ? non_null(A, "the matrix") : nullptr;
  });
  content.last_flag = agree("SUNLinSolSolve", SUNLinSolResid(content.krylov), content.last_flag);
  if (content.last_flag != 0) return content.last_flag;
  return content.last_flag = SUNLinSolSolve(content.krylov, A, x, b, tolerance);
}

int iterations(SUNLinearSolver S) { return SUNLinSolNumIters(content_of(S).krylov); }
sunrealtype residual_norm(SUNLinearSolver S) { return SUNLinSolResNorm(content_of(S).krylov); }
N_Vector residual(SUNLinearSolver S) { return SUNLinSolResid(content_of(S).krylov); }
sunindextype last_flag(SUNLinearSolver S) { return content_of(S).last_flag; }

int free_solver(SUNLinearSolver S) {
  if (S == nullptr) return 0;
  const std::unique_ptr<Content> content(&content_of(S));
  SUNGpuPrec_Destroy(content->preconditioner);
  SUNLinSolFreeEmpty(S);
  return SUNLinSolFree(content->krylov);
}

}  // namespace
}  // namespace sungpu::krylov

using namespace sungpu;
using namespace sungpu::krylov;

SUNLinearSolver SUNLinSol_GpuKrylov(SUNLinearSolver krylov, SUNGpuPrec P, SUNContext sunctx) {
  return guarded_value(__func__, SUNLinearSolver{}, [&] {
    const int side = preconditioned_side(non_null(krylov, "krylov"));
    if (P == nullptr) {
      // This catches the result of a constructor that has failed.
      require(side == SUN_PREC_NONE, "P is NULL, but krylov was not made with SUN_PREC_NONE");
    } else {
      require(side == SUN_PREC_LEFT || side == SUN_PREC_RIGHT,
              "krylov must be made with SUN_PREC_LEFT or SUN_PREC_RIGHT to apply P once");
    }
    auto content = std::make_unique<Content>(Content{krylov, P});

    SUNLinearSolver S = SUNLinSolNewEmpty(non_null(sunctx, "sunctx"));
    if (S == nullptr) throw std::bad_alloc();
    SUNLinSolSetATimes(krylov, content.get(), multiply);
    SUNLinSolSetPreconditioner(krylov, content.get(), nullptr, precondition);
    S->ops->gettype = get_type;
    S->ops->getid = get_id;
    S->ops->setscalingvectors = set_scaling;
    S->ops->setzeroguess = set_zero_guess;
    S->ops->initialize = initialize;
    S->ops->setup = setup;
    S->ops->solve = solve;
    S->ops->numiters = iterations;
    S->ops->resnorm = residual_norm;
    S->ops->resid = residual;
    S->ops->lastflag = last_flag;
    S->ops->free = free_solver;
#if SUNGPU_HAVE_SET_OPTIONS
    S->ops->setoptions = [](SUNLinearSolver self, auto... options) -> SUNErrCode {
      return SUNLinSolSetOptions(content_of(self).krylov, options...);
    };
#endif
    S->content = content.release();
    return S;
  });
}

// An integrator offers its products to any solver that has the operation for taking them.
int SUNLinSol_GpuKrylov_UseIntegratorProducts(SUNLinearSolver S) {
  return guarded(__func__, kSolverCodes, [&] {
    require(non_null(S, "the solver")->ops != nullptr && S->ops->free == free_solver,
            "the solver is not a SUNLinSol_GpuKrylov");
    require(!content_of(S).initialized, "the solver is already in use");
    S->ops->setatimes = set_products;
  });
}

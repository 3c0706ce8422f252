// SUNLinSol_GpuKrylov, which wraps one of SUNDIALS' Krylov solvers. An integrator does not pass its
// Newton matrix to a preconditioner's callbacks, which get only the user's data. It does pass that
// matrix to a solver of type SUNLINEARSOLVER_MATRIX_ITERATIVE, so the preconditioner is set up from
// inside such a solver. This works with every integrator, keeps the integrator's own rules for
// reusing Jacobians, and needs no integrator's library.
#include <sunlinsol/sunlinsol_gpukrylov.h>
#include <sunlinsol/sunlinsol_pcg.h>
#include <sunlinsol/sunlinsol_spbcgs.h>
#include <sunlinsol/sunlinsol_spfgmr.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunlinsol/sunlinsol_sptfqmr.h>

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "direct/caller/caller.hpp"
#include "direct/options.hpp"
#include "iterative/checked_iteration.hpp"
#include "iterative/residual_weights.hpp"
#include "matrix/matrix.hpp"

namespace sungpu::krylov {
namespace {

struct Content {
  Content(SUNLinearSolver method, SUNGpuPrec P) : krylov(method), preconditioner(P) {}

  // Returns the wrapped solver's residual vector, which is a clone of the user's vector. It serves
  // as a model for further clones and, with MPI, for reductions over the ranks.
  N_Vector model() const { return SUNLinSolResid(krylov); }

  SUNLinearSolver krylov;
  SUNGpuPrec preconditioner;
  Caller caller;
  std::optional<CheckedIteration> iteration;  // empty until Initialize

  bool own_products = true;
  void* integrator = nullptr;
  SUNATimesFn integrator_products = nullptr;
  SUNMatrix matrix = nullptr;  // that of the Solve in progress

  // A copy of the Newton matrix, for matrix-vector products. An integrator zeroes its matrix before
  // the Jacobian callback only if the solver is direct. This solver is iterative, so it zeroes the
  // integrator's matrix itself, and can then no longer multiply by that matrix.
  std::optional<Matrix> copy;
  // This function is set only if the integrator calls SUNLinSolGetType before each Jacobian
  // callback. get_type() then calls it, so that the callback starts from a zero matrix.
  std::function<void()> zero_integrators_matrix;

  // With IDA, the residual's weights are the integrator's error weights times `residual_factors`.
  // iterative/residual_weights.hpp explains why.
  OwnedVector residual_factors, residual_weights;
  bool weighs_residuals = false;

  N_Vector weights = nullptr;
  bool zero_guess = false;
  int last_flag = 0;
};

Content& content_of(SUNLinearSolver S) { return *static_cast<Content*>(S->content); }

template <class KrylovContent>
int& side_in(SUNLinearSolver krylov) {
  return static_cast<KrylovContent>(krylov->content)->pretype;
}

// Returns the field that says on which side a solver applies its preconditioner. Each of SUNDIALS'
// Krylov solvers silently ignores a preconditioner if it was made with SUN_PREC_NONE.
int& preconditioned_side(SUNLinearSolver krylov) {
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

int multiply(void* data, N_Vector x, N_Vector y) {
  Content& content = *static_cast<Content*>(data);
  if (!content.own_products) return content.integrator_products(content.integrator, x, y);
  if (!content.copy) return SUNMatMatvec(content.matrix, x, y);
  return agree("SUNMatMatvec", y,
               guarded("SUNMatMatvec", kMatrixCodes, [&] { content.copy->multiply(x, y); }));
}

int precondition(void* content, N_Vector r, N_Vector z, sunrealtype /*tolerance*/, int /*side*/) {
  SUNGpuPrec preconditioner = static_cast<Content*>(content)->preconditioner;
  return agree("SUNGpuPrec_Apply", z, SUNGpuPrec_Apply(preconditioner, z, r));
}

SUNLinearSolver_Type get_type(SUNLinearSolver S) {
  Content& content = content_of(S);
  content.caller.get_type();
  if (content.zero_integrators_matrix) {
    guarded("SUNLinSolGetType", kSolverCodes, content.zero_integrators_matrix);
  }
  return SUNLINEARSOLVER_MATRIX_ITERATIVE;
}

SUNLinearSolver_ID get_id(SUNLinearSolver /*S*/) { return SUNLINEARSOLVER_CUSTOM; }

int set_a_times(SUNLinearSolver S, void* memory, SUNATimesFn products) {
  Content& content = content_of(S);
  content.integrator = memory;
  content.integrator_products = products;
  return guarded("SUNLinSolSetATimes", kSolverCodes,
                 [&] { content.caller.set_a_times(memory, products); });
}

// Only `left`, the scaling of the equations, is kept. It is also used in place of `right`, because
// with the preconditioner on the right, the Krylov solver's unknowns have the units of the
// equations.
int set_scaling(SUNLinearSolver S, N_Vector left, N_Vector /*right*/) {
  content_of(S).weights = left;
  content_of(S).caller.set_scaling_vectors(left);
  return 0;
}

int set_zero_guess(SUNLinearSolver S, sunbooleantype zero) {
  content_of(S).zero_guess = zero != 0;
  return 0;
}

int initialize(SUNLinearSolver S) {
  Content& content = content_of(S);
  content.caller.initialize();
  content.last_flag = SUNLinSolInitialize(content.krylov);
  if (content.last_flag != 0) return content.last_flag;
  return content.last_flag = guarded("SUNLinSolInitialize", kSolverCodes, [&] {
           require(
               content.own_products || content.integrator_products != nullptr,
               "the solver is to use an integrator's products, but no integrator has given it any");
           const SUNPSolveFn apply = content.preconditioner != nullptr ? precondition : nullptr;
           if (!content.iteration)
             content.iteration.emplace(content.krylov, Operators{&content, multiply, apply});
         });
}

void weigh_residuals(Content& content, const Matrix& a) {
  if (!content.residual_weights) {
    content.residual_factors = clone_of(content.model());
    content.residual_weights = clone_of(content.model());
  }
  const Structure& structure = *a.structure();
  VectorAccess vectors(structure.executor(), structure.shape().length());
  const VectorData factors = vectors.locate(content.residual_factors.get(), "y");
  vectors.apply(factors, factors, [&](const double* /*from*/, double* to) {
    for_each_row(*structure.executor(), structure.shape(), WeighResiduals{a.view(), to});
  });
}

// Does the extra work that Setup needs when the solver is attached to an integrator. It gives the
// integrator's vectors the worst-block norm (see block_norm.hpp), saves the Newton matrix for
// products, and zeroes the integrator's matrix for the next Jacobian callback.
void follow_integrator(Content& content, Matrix& a) {
  content.caller.lend_norm(a.structure()->norm(), content.model());
  const bool is_newton_matrix = a.take_is_newton_matrix();
  const Caller::SetupCall call = content.caller.setup(is_newton_matrix);
  content.weighs_residuals = call.from_integrator && !is_newton_matrix;
  if (!call.from_integrator) {
    content.copy.reset();
    content.zero_integrators_matrix = nullptr;
    return;
  }
  if (content.weighs_residuals) weigh_residuals(content, a);
  if (content.own_products) {
    if (!content.copy || content.copy->structure() != a.structure())
      content.copy.emplace(a.structure());
    content.copy->assign(a);
  }
  if (call.announced) content.zero_integrators_matrix = a.eraser();
  if (is_newton_matrix) a.zero();
}

int setup(SUNLinearSolver S, SUNMatrix A) {
  Content& content = content_of(S);
  int flag = content.preconditioner != nullptr ? SUNGpuPrec_Setup(content.preconditioner, A) : 0;
  if (flag >= 0 && content.caller.is_attached() && is_our_matrix(A)) {
    const int following =
        guarded("SUNLinSolSetup", kSolverCodes, [&] { follow_integrator(content, matrix_of(A)); });
    if (following != 0) flag = following;
  }
  return content.last_flag = agree("SUNLinSolSetup", content.model(), flag);
}

// An integrator converts its tolerance from an RMS norm to the 2-norm, and assumes that the RMS
// norm averages over all unknowns. If the vectors use the worst-block norm (see block_norm.hpp),
// the average is over only one block. The tolerance is therefore multiplied by sqrt(block size /
// vector length).
Goal newton_goal(Content& content, N_Vector b, double tolerance) {
  constexpr double kShareOfCorrection = 0.01;
  const double share = std::sqrt(averaged_length(b) / static_cast<double>(N_VGetLength(b)));
  Goal goal{share * tolerance, content.weights, content.weights, share * kShareOfCorrection};
  if (content.weighs_residuals) {
    goal.residual_weights = content.residual_weights.get();
    N_VProd(content.weights, content.residual_factors.get(), goal.residual_weights);
  }
  return goal;
}

int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, sunrealtype tolerance) {
  Content& content = content_of(S);
  bool for_newton = false;
  int flag = guarded("SUNLinSolSolve", kSolverCodes, [&] {
    require(content.iteration.has_value(), "SUNLinSolInitialize has not been called");
    content.matrix = content.own_products ? non_null(A, "the matrix") : nullptr;
    for_newton = content.caller.solve(non_null(x, "x"), non_null(b, "b"));
  });
  content.last_flag = agree("SUNLinSolSolve", content.model(), flag);
  if (content.last_flag != 0) return content.last_flag;

  if (content.preconditioner != nullptr) preconditioned_side(content.krylov) = SUN_PREC_RIGHT;
  content.last_flag = guarded("SUNLinSolSolve", kSolverCodes, [&] {
    const Goal goal = for_newton ? newton_goal(content, b, tolerance)
                                 : Goal{tolerance, content.weights, nullptr, 0};
    flag = content.iteration->solve(x, b, std::exchange(content.zero_guess, false), goal);
    // If no iteration was needed, IDA reads the solution from the residual vector, so x is copied
    // there.
    if (for_newton && content.iteration->iterations() == 0)
      N_VScale(1, x, content.iteration->residual());
  });
  return content.last_flag = content.last_flag != 0 ? content.last_flag : flag;
}

int iterations(SUNLinearSolver S) {
  const Content& content = content_of(S);
  return content.iteration ? content.iteration->iterations() : 0;
}

sunrealtype residual_norm(SUNLinearSolver S) {
  const Content& content = content_of(S);
  return content.iteration ? content.iteration->residual_norm() : 0;
}

N_Vector residual(SUNLinearSolver S) {
  const Content& content = content_of(S);
  return content.iteration ? content.iteration->residual() : content.model();
}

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
      // A NULL P may mean that the user wants no preconditioner, or that the preconditioner's
      // constructor has failed. In the second case `krylov` expects a preconditioner, so this check
      // reports the mistake.
      require(side == SUN_PREC_NONE, "P is NULL, but krylov was not made with SUN_PREC_NONE");
    } else {
      require(side == SUN_PREC_LEFT || side == SUN_PREC_RIGHT,
              "krylov must be made with SUN_PREC_LEFT or SUN_PREC_RIGHT to apply P once");
    }
    auto content = std::make_unique<Content>(krylov, P);

    SUNLinearSolver S = SUNLinSolNewEmpty(non_null(sunctx, "sunctx"));
    if (S == nullptr) throw std::bad_alloc();
    SUNLinSolSetATimes(krylov, content.get(), multiply);
    SUNLinSolSetPreconditioner(krylov, content.get(), nullptr, precondition);
    S->ops->gettype = get_type;
    S->ops->getid = get_id;
    S->ops->setatimes = set_a_times;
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

int SUNLinSol_GpuKrylov_UseIntegratorProducts(SUNLinearSolver S) {
  return guarded(__func__, kSolverCodes, [&] {
    require(non_null(S, "the solver")->ops != nullptr && S->ops->free == free_solver,
            "the solver is not a SUNLinSol_GpuKrylov");
    require(!content_of(S).iteration, "the solver is already in use");
    content_of(S).own_products = false;
  });
}

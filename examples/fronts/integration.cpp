#include "fronts/integration.hpp"

#include <sunlinsol/sunlinsol_spgmr.h>

#include <chrono>
#include <memory>
#include <utility>

#include "support/cvode.hpp"
#include "support/progress.hpp"
#include "support/stopwatch.hpp"

namespace fronts {
namespace {

using support::check;
using support::own;

constexpr double kRelativeTolerance = 1e-5;
constexpr double kAbsoluteTolerance = 1e-7;
constexpr int kOutputs = 20;

struct UserData {
  const Cube& cube;
  support::IntegratorErrors errors;
};

int rates(sunrealtype time, N_Vector y, N_Vector result, void* user_data) {
  UserData& data = *static_cast<UserData*>(user_data);
  return data.errors.guard(-1, [&] {
    data.cube.rates(time, y, result);
    return 0;
  });
}

int jacobian(sunrealtype /*time*/, N_Vector y, N_Vector /*rates*/, SUNMatrix J, void* user_data,
             N_Vector /*scratch1*/, N_Vector /*scratch2*/, N_Vector /*scratch3*/) {
  UserData& data = *static_cast<UserData*>(user_data);
  return data.errors.guard(-1, [&] {
    data.cube.jacobian(y, J);
    return 0;
  });
}

// Returns the named preconditioner, or null for "none". Each block of block Jacobi couples u and v
// of one cell. Those two unknowns lie half a vector apart, hence SUNGPUSPARSE_UNKNOWN_MAJOR.
support::Preconditioner make_preconditioner(const std::string& name, SUNMatrix A) {
  if (name == "ilu0") return own(SUNGpuPrec_ILU0(A));
  if (name == "ic0") return own(SUNGpuPrec_IC0(A));
  if (name == "jacobi") return own(SUNGpuPrec_BlockJacobi(A, 2, SUNGPUSPARSE_UNKNOWN_MAJOR));
  return nullptr;
}

support::LinearSolver make_solver(support::Preconditioner P, N_Vector y, int krylov_vectors) {
  support::LinearSolver gmres = own(
      SUNLinSol_SPGMR(y, P ? SUN_PREC_LEFT : SUN_PREC_NONE, krylov_vectors, y->sunctx), "GMRES");
  return support::krylov_solver(std::move(gmres), std::move(P));
}

}  // namespace

Integration integrate(const Cube& cube, const std::string& preconditioner, int krylov_vectors) {
  SUNContext context = cube.linear_terms()->sunctx;
  Integration result{{cube.start()}};
  const support::Vector y = support::make_vector(cube.space(), result.states[0], context);
  const support::Matrix A = own(SUNMatClone(cube.linear_terms()));

  const auto start = std::chrono::steady_clock::now();
  const support::LinearSolver solver =
      make_solver(make_preconditioner(preconditioner, A.get()), y.get(), krylov_vectors);
  UserData data{cube, support::IntegratorErrors(context)};
  const std::shared_ptr<void> owner = support::make_cvode(rates, y.get(), &data, data.errors);
  void* cvode = owner.get();
  check(CVodeSStolerances(cvode, kRelativeTolerance, kAbsoluteTolerance), "set the tolerances");
  check(CVodeSetMaxNumSteps(cvode, -1), "lift the limit on steps");
  check(CVodeSetLinearSolver(cvode, solver.get(), A.get()), "attach the solver");
  check(CVodeSetJacFn(cvode, jacobian), "attach the Jacobian");

  support::ProgressLine progress(kOutputs);
  for (int output = 1; output <= kOutputs; ++output) {
    sunrealtype reached = 0;
    if (CVode(cvode, cube.end_time() * output / kOutputs, y.get(), &reached, CV_NORMAL) < 0) {
      data.errors.rethrow();
      throw std::runtime_error("CVODE failed. " + data.errors.message());
    }
    if (output % (kOutputs / 2) == 0) result.states.push_back(support::values_of(y.get()));
    progress.advance(1);
  }
  result.seconds = support::seconds_since(start);
  check(CVodeGetNumSteps(cvode, &result.steps), "count the steps");
  check(CVodeGetNumLinIters(cvode, &result.iterations), "count the iterations");
  check(CVodeGetNumLinSolvSetups(cvode, &result.setups), "count the setups");
  return result;
}

}  // namespace fronts

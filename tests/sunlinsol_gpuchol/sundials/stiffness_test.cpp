// Integrations with a known solution, from mild to extreme stiffness, on every route.
#include <kinsol/kinsol.h>
#include <sunlinsol/sunlinsol_spbcgs.h>
#include <sunlinsol/sunlinsol_spfgmr.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunlinsol/sunlinsol_sptfqmr.h>

#include <cmath>

#include "sunlinsol_gpuchol/sundials/driver.hpp"

namespace tests {
namespace {

using support::check;
using Values = Problem::Values;

// u' = K Laplacian(u) - u on a square grid without flux through its edges. From a constant, u
// decays as exp(-t), and only the slowest mode is ever excited.
Problem diffusion(int blocks, int side, double stiffness) {
  System system = grid_system(blocks, side, side, 1);
  for (int b = 0; b < blocks; ++b) {
    system.for_each_slot([&](int i, int j, std::size_t k) {
      const auto neighbours = static_cast<double>(system.pointers[i + 1] - system.pointers[i] - 1);
      system.block(b)[k] = i == j ? -neighbours * stiffness - 1 : stiffness;
    });
  }
  const auto rates = [system, stiffness](double, const Values& u) {
    Values f(u.size());
    for (std::size_t first = 0; first < u.size(); first += system.n) {
      system.for_each_slot([&](int i, int j, std::size_t) {
        f[first + i] += i == j ? -u[first + i] : stiffness * (u[first + j] - u[first + i]);
      });
    }
    return f;
  };
  const auto jacobian = [values = system.values](double, const Values&) { return values; };
  System pattern = system;
  std::fill(pattern.values.begin(), pattern.values.end(), 0);
  return {pattern, Values(system.length(), 1), rates, jacobian, 1e-4, 1e-8};
}

enum class Preconditioner { none, jacobi, ilu, ic };
using MakeKrylov = SUNLinearSolver (*)(N_Vector, int side, int vectors, SUNContext);

Route::MakeSolver krylov(MakeKrylov make, Preconditioner kind, int side = SUN_PREC_LEFT) {
  return [=](N_Vector y, SUNMatrix A) {
    support::Preconditioner P;
    if (kind == Preconditioner::jacobi)
      P = own(SUNGpuPrec_BlockJacobi(A, 1, SUNGPUSPARSE_BLOCK_MAJOR));
    if (kind == Preconditioner::ilu) P = own(SUNGpuPrec_ILU0(A));
    if (kind == Preconditioner::ic) P = own(SUNGpuPrec_IC0(A));
    support::LinearSolver method = own(make(y, P ? side : SUN_PREC_NONE, 0, y->sunctx));
    return support::krylov_solver(std::move(method), std::move(P));
  };
}

class Stiffness : public DriverTest {
 protected:
  void expect_decay(const Route& route, int blocks, int side, double stiffness) const {
    SCOPED_TRACE(testing::Message() << route << ", " << blocks << " blocks, K = " << stiffness);
    const Outcome outcome = integrate(diffusion(blocks, side, stiffness), route, 3);
    ASSERT_EQ(outcome.flag, 0) << last_error();
    EXPECT_LE(relative_error(outcome.y, Values(outcome.y.size(), std::exp(-3))), 5e-3);
  }
};

TEST_P(Stiffness, TheDirectSolverIsRightOnEveryRoute) {
  for (const Route& route : direct_routes()) {
    for (const double stiffness : {1.0, 1e3, 1e6, 1e8, 1e10}) {
      for (const int blocks : {1, 17}) expect_decay(route, blocks, 4, stiffness);
    }
  }
  for (const int blocks : {16, 1000}) expect_decay({}, blocks, 4, 1e10);
}

TEST_P(Stiffness, SinglePrecisionIsRightOnEveryRoute) {
  for (Route route : direct_routes()) {
    route.make_solver = [](N_Vector y, SUNMatrix A) {
      support::LinearSolver S = own(SUNLinSol_GpuChol(y, A, y->sunctx));
      check(SUNLinSol_GpuChol_SetMethod(S.get(), SUNGPUCHOL_LU));
      check(SUNLinSol_GpuChol_SetPrecision(S.get(), SUNGPUCHOL_SINGLE));
      return S;
    };
    for (const double stiffness : {1.0, 1e6}) expect_decay(route, 17, 5, stiffness);

    // ARKODE's own slopes multiply a stage's rounding errors by the stiffness. The default method
    // of SUNDIALS 6 then fails its error test.
    route.deduces_slopes = true;
    expect_decay(route, 17, 5, 1e10);
  }
}

TEST_P(Stiffness, GmresIsRightWithEachPreconditionerOnEitherSide) {
  for (const Package package : {Package::cvode, Package::ida, Package::arkode}) {
    for (const Preconditioner kind :
         {Preconditioner::none, Preconditioner::jacobi, Preconditioner::ilu, Preconditioner::ic}) {
      for (const int side : {SUN_PREC_LEFT, SUN_PREC_RIGHT}) {
        if (side == SUN_PREC_RIGHT && package == Package::arkode) continue;
        SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << ", side " << side);
        const Route route{package, Attachment::plain, false, krylov(SUNLinSol_SPGMR, kind, side)};
        for (const double stiffness : {1.0, 1e6, 1e8}) expect_decay(route, 1, 8, stiffness);
      }
    }
  }
}

TEST_P(Stiffness, TheOtherKrylovMethodsAreRightInBatchesAndWithDifferences) {
  for (const MakeKrylov make : {SUNLinSol_SPFGMR, SUNLinSol_SPBCGS, SUNLinSol_SPTFQMR}) {
    for (const Package package : {Package::cvode, Package::ida}) {
      const Route route{package, Attachment::differences, false, krylov(make, Preconditioner::ilu)};
      for (const double stiffness : {1e2, 1e8}) expect_decay(route, 17, 4, stiffness);
    }
  }
}

TEST_P(Stiffness, AKrylovSolverZeroesTheMatrixForEachJacobian) {
  const auto gmres = krylov(SUNLinSol_SPGMR, Preconditioner::ilu);
  for (const Package package : {Package::cvode, Package::ida, Package::arkode}) {
    for (const int blocks : {1, 17}) {
      // With its default predictor, ARKODE is slow on this problem under any solver.
      const bool brief = package == Package::arkode;
      const Outcome outcome =
          integrate(robertson(blocks), {package, {}, false, gmres}, brief ? 40 : 4e5);
      ASSERT_EQ(outcome.flag, 0) << last_error();
      EXPECT_NEAR(outcome.y[0] / (brief ? 0.71583 : 4.938e-3), 1, 2e-4);
    }
  }

  // u' = v and v' = -u, whose pattern has no diagonal.
  const auto rates = [](double, const Values& y) { return Values{y[1], -y[0]}; };
  const auto jacobian = [](double, const Values&) { return Values{1, -1}; };
  const Problem swing{{1, 2, {0, 1, 2}, {1, 0}, {0, 0}}, {1, 0}, rates, jacobian, 1e-7, 1e-9};
  const Outcome outcome = integrate(swing, {{}, {}, false, gmres}, 20);
  ASSERT_EQ(outcome.flag, 0) << last_error();
  EXPECT_NEAR(outcome.y[0], std::cos(20), 1e-4);
}

// The steady state of the diffusion with a source of 1 is 1.
TEST_P(Stiffness, KinsolIsRightWithAPreconditionerOnEitherSide) {
  static const Problem problem = diffusion(2, 8, 100);
  const KINSysFn residual = [](N_Vector u, N_Vector result, void*) {
    support::set_values(result, problem.rates(0, values_of(u)));
    N_VAddConst(result, 1, result);
    return 0;
  };
  const KINLsJacFn jacobian = [](N_Vector, N_Vector, SUNMatrix J, void*, N_Vector, N_Vector) {
    return SUNMatrix_GpuSparse_SetValues(J, problem.jacobian(0, {}).data());
  };
  for (const int side : {SUN_PREC_LEFT, SUN_PREC_RIGHT}) {
    const support::Vector u = vector(random_vector(problem.start.size()));
    const support::Vector ones = vector(problem.start);
    const support::Matrix A = matrix(problem.pattern);
    const auto S = krylov(SUNLinSol_SPGMR, Preconditioner::ilu, side)(u.get(), A.get());
    const std::shared_ptr<void> kinsol(KINCreate(context()),
                                       [](void* memory) { KINFree(&memory); });
    check(KINInit(kinsol.get(), residual, u.get()));
    check(KINSetLinearSolver(kinsol.get(), S.get(), A.get()));
    check(KINSetJacFn(kinsol.get(), jacobian));
    ASSERT_EQ(KINSol(kinsol.get(), u.get(), KIN_NONE, ones.get(), ones.get()), 0) << last_error();
    EXPECT_LE(relative_error(values_of(u.get()), problem.start), 1e-5);
  }
}

// Late in the run, I - gamma J is singular to working precision. SUNDIALS' dense solver takes about
// 1,600 steps.
TEST_P(Stiffness, LongStepsAreNotCappedByIllConditionedNewtonMatrices) {
  for (const int blocks : {1, 16, 17, 1000}) {
    Problem problem = robertson(blocks);
    problem.atol = 1e-24;
    for (const Attachment attachment : {Attachment::plain, Attachment::fused}) {
      if (blocks != 17 && attachment == Attachment::fused) continue;
      const Outcome outcome = integrate(problem, {Package::cvode, attachment}, 1e18);
      ASSERT_EQ(outcome.flag, 0) << last_error();
      EXPECT_LE(outcome.steps, 2500);
      EXPECT_NEAR(outcome.y[0] * 1e18, 2083.3, 5);  // its asymptote, (1e4 / 0.04)^2 / (3e7 t)
    }
  }
}

ON_BOTH_BACKENDS(Stiffness);

}  // namespace
}  // namespace tests

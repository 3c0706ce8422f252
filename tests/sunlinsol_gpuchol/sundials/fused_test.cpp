// The fused set-up beside the integrators' own.
#include <arkode/arkode_arkstep.h>
#include <sunlinsol/sunlinsol_gpuchol_arkode.h>
#include <sunlinsol/sunlinsol_gpuchol_cvodes.h>

#include "common/decay.hpp"
#include "matrix/matrix.hpp"

namespace tests {
namespace {

using support::check;

// Decay, with v counted in units so small that its Jacobian fits a float only under weights.
struct ScaledDecay {
  static constexpr double kUnit = 0x1p-120;

  static std::vector<double> with_v_times(double factor, std::vector<double> y) {
    for (int k = 1; k < Decay::kLength; k += 2) y[k] *= factor;
    return y;
  }

  static int rates(double t, N_Vector y, N_Vector slope, void* self) {
    const support::Vector plain =
        support::make_host_vector(with_v_times(kUnit, values_of(y)), y->sunctx);
    Decay::rates(t, plain.get(), slope, &static_cast<ScaledDecay*>(self)->decay);
    support::set_values(slope, with_v_times(1 / kUnit, values_of(slope)));
    return 0;
  }

  // This callback adds to what J holds, as assembly does.
  static int jacobian(double /*t*/, N_Vector /*y*/, N_Vector /*f*/, SUNMatrix J, void* self,
                      N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
    ScaledDecay& problem = *static_cast<ScaledDecay*>(self);
    std::vector<double> values = Decay::pattern().values;
    check(SUNMatrix_GpuSparse_GetValues(J, values.data()));
    double* value = values.data();
    for (int b = 0; b < Decay::kBlocks; ++b) {
      for (const double term : {-problem.decay.rate(b), Decay::kFast / kUnit, -Decay::kFast}) {
        *value++ += term;
      }
    }
    check(SUNMatrix_GpuSparse_SetValues(J, values.data()));
    return problem.jacobians++ == 0 ? problem.first_result : 0;
  }

  int first_result = 0;
  int jacobians = 0;
  Decay decay{};
};

struct Work {
  int flag = 0;
  long steps = 0, iterations = 0, jacobians = 0;
  int setups = 0, setups_in_double = 0, copies = 0, sums = 0;
};

std::vector<double> stored_values(SUNMatrix A) {
  std::vector<double> values = Decay::pattern().values;
  check(SUNMatrix_GpuSparse_GetValues(A, values.data()));
  return values;
}

class Fused : public DecayTest {
 protected:
  static constexpr double kEnd = 0.05;

  Work run(bool arkode, bool fused, SUNGpuCholPrecision precision, int first_result = 0) {
    f = prepare(Decay::pattern());
    check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), precision));
    count_calls();
    problem = {first_result};
    support::set_values(y.get(), Decay::start());
    arkode ? run_arkode(fused) : run_cvode(fused);
    support::set_values(y.get(), ScaledDecay::with_v_times(ScaledDecay::kUnit, values_of(y.get())));
    return work;
  }

  void run_cvode(bool fused);
  void run_arkode(bool fused);

  ScaledDecay problem;
  support::Vector tolerances = host(ScaledDecay::with_v_times(
      1 / ScaledDecay::kUnit, std::vector<double>(Decay::kLength, 1e-11)));
  const Factored* mass = nullptr;
  static inline Work work;

 private:
  void count_calls() const {
    static const auto setup = f.S->ops->setup;
    static const auto matrix = *f.A->ops;
    work = {};
    f.S->ops->setup = [](SUNLinearSolver S, SUNMatrix A) {
      const int flag = setup(S, A);
      ++work.setups;
      if (get(SUNLinSol_GpuChol_GetPrecisionUsed, S) == SUNGPUCHOL_DOUBLE) ++work.setups_in_double;
      return flag;
    };
    // A copy is counted only if it moves values.
    f.A->ops->copy = [](SUNMatrix from, SUNMatrix to) {
      const int flag = matrix.copy(from, to);
      if (sungpu::matrix_of(from).data() != sungpu::matrix_of(to).data()) ++work.copies;
      return flag;
    };
    f.A->ops->scaleaddi = [](double c, SUNMatrix A) {
      const std::vector<double> before = stored_values(A);
      const int flag = matrix.scaleaddi(c, A);
      if (stored_values(A) != before) ++work.sums;
      return flag;
    };
  }
};

void Fused::run_cvode(bool fused) {
  const Integrator owner(CVodeCreate(CV_BDF, context()), [](void* memory) { CVodeFree(&memory); });
  void* cvode = owner.get();
  check(CVodeInit(cvode, ScaledDecay::rates, 0, y.get()));
  check(CVodeSVtolerances(cvode, 1e-9, tolerances.get()));
  if (fused) {
    check(SUNLinSol_GpuChol_AttachCVode(cvode, f.S.get(), f.A.get(), ScaledDecay::jacobian));
  } else {
    check(CVodeSetLinearSolver(cvode, f.S.get(), f.A.get()));
    check(CVodeSetJacFn(cvode, ScaledDecay::jacobian));
  }
  check(CVodeSetUserData(cvode, &problem));
  work.flag = CVode(cvode, kEnd, y.get(), &time, CV_NORMAL);
  check(CVodeGetNumSteps(cvode, &work.steps));
  check(CVodeGetNumNonlinSolvIters(cvode, &work.iterations));
  check(CVodeGetNumJacEvals(cvode, &work.jacobians));
}

void Fused::run_arkode(bool fused) {
  const auto release = ARK(Free);
  const Integrator owner(ARKStepCreate(nullptr, ScaledDecay::rates, 0, y.get(), context()),
                         [=](void* memory) { release(&memory); });
  void* ark = owner.get();
  check(ARK(SVtolerances)(ark, 1e-8, tolerances.get()));
  check(ARK(SetMaxNumSteps)(ark, 10'000));
  if (fused) {
    check(SUNLinSol_GpuChol_AttachARKode(ark, f.S.get(), f.A.get(), ScaledDecay::jacobian));
  } else {
    check(ARK(SetLinearSolver)(ark, f.S.get(), f.A.get()));
    check(ARK(SetJacFn)(ark, ScaledDecay::jacobian));
  }
  if (mass != nullptr) {
    check(ARK(SetMassLinearSolver)(ark, mass->S.get(), mass->A.get(), SUNFALSE));
    check(ARK(SetMassFn)(ark, [](double, SUNMatrix M, void*, N_Vector, N_Vector, N_Vector) {
      return SUNMatScaleAddI(0, M);
    }));
  }
  check(ARK(SetUserData)(ark, &problem));
  work.flag = ARK(Evolve)(ark, kEnd, y.get(), &time, ARK_NORMAL);
  check(ARK(GetNumSteps)(ark, &work.steps));
  check(ARK(GetNumNonlinSolvIters)(ark, &work.iterations));
  check(ARK(GetNumJacEvals)(ark, &work.jacobians));
}

TEST_P(Fused, DoesTheIntegratorsOwnWorkWithoutItsMatrixOperations) {
  check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), SUNGPUCHOL_SINGLE));
  check(SUNLinSol_GpuChol_SetupShifted(f.S.get(), f.A.get(), 1, 1));
  const bool has_single = get(SUNLinSol_GpuChol_GetPrecisionUsed, f.S.get()) == SUNGPUCHOL_SINGLE;
  EXPECT_TRUE(has_single || on_device());

  for (const bool arkode : {false, true}) {
    for (const auto precision : {SUNGPUCHOL_DOUBLE, SUNGPUCHOL_SINGLE}) {
      SCOPED_TRACE(testing::Message() << "ARKODE " << arkode << ", precision " << precision);
      const Work plain = run(arkode, false, precision);
      const Work fused = run(arkode, true, precision);
      ASSERT_EQ(fused.flag, 0) << last_error();
      expect_solution_at(kEnd);
      EXPECT_GE(plain.copies, plain.jacobians);
      EXPECT_EQ(plain.sums, plain.setups);
      EXPECT_EQ(fused.copies + fused.sums, 0);
      EXPECT_NEAR(fused.steps, plain.steps, 0.05 * plain.steps);
      EXPECT_NEAR(fused.iterations, plain.iterations, 0.05 * plain.iterations);
      EXPECT_EQ(fused.jacobians, problem.jacobians);
      EXPECT_THAT(fused.jacobians, testing::AllOf(testing::Gt(1), testing::Lt(fused.setups)));

      // Only the fused set-up has weights from the first Setup on.
      const bool single = precision == SUNGPUCHOL_SINGLE && has_single;
      EXPECT_EQ(plain.setups_in_double, single ? 1 : plain.setups);
      EXPECT_EQ(fused.setups_in_double, single ? 0 : fused.setups);
    }
  }
}

TEST_P(Fused, PassesOnFailuresAndRefusesWhatItCannotDo) {
  for (const bool arkode : {false, true}) {
    ASSERT_EQ(run(arkode, true, SUNGPUCHOL_DOUBLE, 1).flag, 0);
    expect_solution_at(kEnd);
  }
  EXPECT_EQ(run(false, true, SUNGPUCHOL_DOUBLE, -1).flag, CV_LSETUP_FAIL);
  EXPECT_EQ(run(true, true, SUNGPUCHOL_DOUBLE, -1).flag, ARK_LSETUP_FAIL);

  // A Setup of the user's own factors J itself, once the integrator is gone.
  run(false, true, SUNGPUCHOL_DOUBLE);
  const System other = {
      Decay::kBlocks, 2, {0, 1, 3}, {0, 0, 1}, random_vector(std::size_t{3} * Decay::kBlocks)};
  ASSERT_EQ(f.setup(other), 0);
  expect_solves_like_klu(f, other);

  const Factored identity = prepare(Decay::pattern());
  mass = &identity;
  EXPECT_EQ(run(true, true, SUNGPUCHOL_DOUBLE).flag, ARK_LSETUP_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("takes no mass matrix"));

  const auto attach = SUNLinSol_GpuChol_AttachCVode;
  EXPECT_REFUSED(attach(nullptr, f.S.get(), f.A.get(), Decay::jacobian), "memory is NULL");
  EXPECT_REFUSED(attach(&problem, nullptr, f.A.get(), Decay::jacobian), "the solver is NULL");
  EXPECT_REFUSED(attach(&problem, f.S.get(), nullptr, Decay::jacobian), "J is NULL");
  EXPECT_REFUSED(attach(&problem, f.S.get(), f.A.get(), nullptr), "jac is NULL");
}

ON_BOTH_BACKENDS(Fused);

}  // namespace
}  // namespace tests

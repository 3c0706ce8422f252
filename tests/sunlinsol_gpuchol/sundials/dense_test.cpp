// Each package solves one problem with SUNDIALS' dense solver, and then with ours. CVODES and IDAS
// have the symbols of CVODE and IDA, so this file is built twice.
#include <sunlinsol/sunlinsol_dense.h>

#if WITH_SENSITIVITIES
#include <arkode/arkode_arkstep.h>
#include <kinsol/kinsol.h>
#include <sunlinsol/sunlinsol_gpuchol_arkode.h>
#include <sunlinsol/sunlinsol_gpuchol_cvodes.h>
#include <sunlinsol/sunlinsol_gpuchol_idas.h>
#else
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>
#include <sunlinsol/sunlinsol_gpuchol_ida.h>
#endif

#include "common/chain.hpp"

namespace tests {
namespace {

using support::check;

enum class Way { dense, analytic, differences, fused_differences };

struct Outcome {
  std::vector<double> y, sensitivity;
  long work = 0;  // Newton iterations
};

class AgainstDense : public ChainTest {
 protected:
  static constexpr double kEnd = 0.5;

  template <class Run>
  void expect_as_with_dense(std::initializer_list<Way> ways, const Run& run) {
    for (const bool unknown_major : {false, true}) {
      chain.unknown_major = unknown_major;
      way = Way::dense;
      const Outcome expected = run();
      EXPECT_GT(expected.work, 3);
      for (const Way other : ways) {
        SCOPED_TRACE(testing::Message() << "layout " << unknown_major << ", way " << int(other));
        way = other;
        const Outcome actual = run();
        EXPECT_LE(relative_error(actual.y, expected.y), 1e-6);
        if (!expected.sensitivity.empty()) {
          EXPECT_LE(relative_error(actual.sensitivity, expected.sensitivity), 1e-5);
        }
        // A wrong matrix would reach the same solution, but with more work.
        EXPECT_NEAR(actual.work, expected.work, 0.15 * expected.work);
      }
    }
  }

  support::Vector filled(double value) const {
    const std::vector<double> values(chain.length(), value);
    return way == Way::dense ? support::make_host_vector(values, context()) : vector(values);
  }

  Factored linear_system() const {
    if (way != Way::dense) return ours(chain.tridiagonal());
    const auto size = static_cast<sunindextype>(chain.length());
    Factored result{own(SUNDenseMatrix(size, size, context()), "a dense matrix"), nullptr};
    result.S = own(SUNLinSol_Dense(filled(0).get(), result.A.get(), context()), "a dense solver");
    return result;
  }

  // In the build with sensitivities, those are taken with respect to the source term.
  Outcome cvode() {
    const Factored f = linear_system();
    const support::Vector y = filled(0);
    const Integrator owner(CVodeCreate(CV_BDF, context()),
                           [](void* memory) { CVodeFree(&memory); });
    void* memory = owner.get();
    check(CVodeInit(memory, Chain::rates, 0, y.get()));
    check(CVodeSetUserData(memory, &chain));
    check(CVodeSStolerances(memory, 1e-8, 1e-10));
    check(CVodeSetMaxNumSteps(memory, 5000));
    if (way == Way::fused_differences) {
      check(SUNLinSol_GpuChol_AttachCVodeDQ(memory, f.S.get(), f.A.get(), Chain::rates, nullptr));
    } else {
      check(CVodeSetLinearSolver(memory, f.S.get(), f.A.get()));
      check(way == Way::differences
                ? SUNGpuJac_AttachCVode(memory, f.A.get(), Chain::rates, nullptr)
                : CVodeSetJacFn(memory, Chain::jacobian));
    }
#if WITH_SENSITIVITIES
    const support::Vector sensitivity = filled(0);
    N_Vector list = sensitivity.get();
    check(CVodeSensInit1(memory, 1, CV_STAGGERED, nullptr, &list));
    check(CVodeSensEEtolerances(memory));
    check(CVodeSetSensParams(memory, &chain.source, nullptr, nullptr));
#endif
    Outcome outcome;
    double time = 0;
    check(CVode(memory, kEnd, y.get(), &time, CV_NORMAL), "integrate");
    check(CVodeGetNumNonlinSolvIters(memory, &outcome.work));
    outcome.y = values_of(y.get());
#if WITH_SENSITIVITIES
    check(CVodeGetSens(memory, &time, &list));
    outcome.sensitivity = values_of(list);
#endif
    return outcome;
  }

  // From a guess of zeros, which IDACalcIC must correct.
  Outcome ida() {
    const Factored f = linear_system();
    const support::Vector y = filled(0);
    const support::Vector slope = filled(0);
    const support::Vector differential = filled(1);
    std::vector<double> flags(chain.length(), 1);
    for (int b = 0; b < chain.blocks; ++b) flags[chain.at(b, Chain::kN - 1)] = 0;
    support::set_values(differential.get(), flags);

    const Integrator owner(IDACreate(context()), [](void* memory) { IDAFree(&memory); });
    void* memory = owner.get();
    check(IDAInit(memory, Chain::residual, 0, y.get(), slope.get()));
    check(IDASetUserData(memory, &chain));
    check(IDASStolerances(memory, 1e-8, 1e-10));
    check(IDASetMaxNumSteps(memory, 5000));
    check(IDASetId(memory, differential.get()));
    check(IDASetLinearSolver(memory, f.S.get(), f.A.get()));
    check(way == Way::differences ? SUNGpuJac_AttachIDA(memory, f.A.get(), Chain::residual, nullptr)
                                  : IDASetJacFn(memory, Chain::dae_jacobian));
#if WITH_SENSITIVITIES
    const support::Vector sensitivity = filled(0);
    N_Vector list = sensitivity.get();
    check(IDASensInit(memory, 1, IDA_STAGGERED, nullptr, &list, &list));
    check(IDASensEEtolerances(memory));
    check(IDASetSensParams(memory, &chain.source, nullptr, nullptr));
#endif
    Outcome outcome;
    double time = 0;
    check(IDACalcIC(memory, IDA_YA_YDP_INIT, 1e-4), "find the initial conditions");
    check(IDASolve(memory, kEnd, &time, y.get(), slope.get(), IDA_NORMAL), "integrate");
    check(IDAGetNumNonlinSolvIters(memory, &outcome.work));
    outcome.y = values_of(y.get());
#if WITH_SENSITIVITIES
    check(IDAGetSens(memory, &time, &list));
    outcome.sensitivity = values_of(list);
#endif
    return outcome;
  }

#if WITH_SENSITIVITIES
  Outcome arkode(bool with_mass) {
    const Factored f = linear_system();
    const Factored m = linear_system();
    const support::Vector y = filled(0);
    const auto release = ARK(Free);
    const Integrator owner(ARKStepCreate(nullptr, Chain::rates, 0, y.get(), context()),
                           [=](void* memory) { release(&memory); });
    void* memory = owner.get();
    check(ARK(SStolerances)(memory, 1e-7, 1e-9));
    check(ARK(SetMaxNumSteps)(memory, 5000));
    check(ARK(SetStopTime)(memory, kEnd));
    if (way == Way::fused_differences) {
      check(SUNLinSol_GpuChol_AttachARKodeDQ(memory, f.S.get(), f.A.get(), Chain::rates, nullptr));
    } else {
      check(ARK(SetLinearSolver)(memory, f.S.get(), f.A.get()));
      check(way == Way::differences
                ? SUNGpuJac_AttachARKode(memory, f.A.get(), Chain::rates, nullptr)
                : ARK(SetJacFn)(memory, Chain::jacobian));
    }
    if (with_mass) {
      const auto mass = [](double, SUNMatrix M, void* self, N_Vector, N_Vector, N_Vector) {
        const auto entry = [](int b, int i, int j) { return i == j ? 1 + 0.2 * b : 0.1; };
        return Chain::of(self).write(Chain::of(self).tridiagonal(entry), M);
      };
      check(ARK(SetMassLinearSolver)(memory, m.S.get(), m.A.get(), SUNFALSE));
      check(ARK(SetMassFn)(memory, mass));
    }
    check(ARK(SetUserData)(memory, &chain));
    Outcome outcome;
    double time = 0;
    EXPECT_EQ(ARK(Evolve)(memory, 2 * kEnd, y.get(), &time, ARK_NORMAL), ARK_TSTOP_RETURN);
    check(ARK(GetNumNonlinSolvIters)(memory, &outcome.work));
    outcome.y = values_of(y.get());
    return outcome;
  }

  // The steady state.
  Outcome kinsol() {
    const Factored f = linear_system();
    const support::Vector y = filled(0);
    const support::Vector ones = filled(1);
    const Integrator owner(KINCreate(context()), [](void* memory) { KINFree(&memory); });
    void* memory = owner.get();
    const auto residual = [](N_Vector u, N_Vector result, void* self) {
      return Chain::rates(0, u, result, self);
    };
    check(KINInit(memory, residual, y.get()));
    check(KINSetUserData(memory, &chain));
    check(KINSetFuncNormTol(memory, 1e-11));
    check(KINSetMaxSetupCalls(memory, 1));
    check(KINSetLinearSolver(memory, f.S.get(), f.A.get()));
    check(
        KINSetJacFn(memory, [](N_Vector u, N_Vector, SUNMatrix J, void* self, N_Vector, N_Vector) {
          return Chain::jacobian(0, u, nullptr, J, self, nullptr, nullptr, nullptr);
        }));
    Outcome outcome;
    check(KINSol(memory, y.get(), KIN_LINESEARCH, ones.get(), ones.get()), "find a root");
    check(KINGetNumNonlinSolvIters(memory, &outcome.work));
    outcome.y = values_of(y.get());
    return outcome;
  }
#endif

  Way way = Way::dense;
};

constexpr auto kUnfusedWays = {Way::analytic, Way::differences};
constexpr auto kAllWays = {Way::analytic, Way::differences, Way::fused_differences};

#if WITH_SENSITIVITIES
TEST_P(AgainstDense, CvodesWithSensitivities) {
  expect_as_with_dense(kAllWays, [&] { return cvode(); });
}

TEST_P(AgainstDense, IdasWithSensitivities) {
  expect_as_with_dense(kUnfusedWays, [&] { return ida(); });
}

TEST_P(AgainstDense, Arkode) {
  expect_as_with_dense(kAllWays, [&] { return arkode(false); });
}

TEST_P(AgainstDense, ArkodeWithAMassMatrix) {
  expect_as_with_dense(kUnfusedWays, [&] { return arkode(true); });
}

TEST_P(AgainstDense, Kinsol) {
  expect_as_with_dense({Way::analytic}, [&] { return kinsol(); });
}
#else
TEST_P(AgainstDense, Cvode) {
  expect_as_with_dense(kAllWays, [&] { return cvode(); });
}

TEST_P(AgainstDense, Ida) {
  expect_as_with_dense(kUnfusedWays, [&] { return ida(); });
}
#endif

ON_BOTH_BACKENDS(AgainstDense);

}  // namespace
}  // namespace tests

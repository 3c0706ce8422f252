// MPIPlusX vectors, under mpiexec. No test may end early on one rank alone, so none has an ASSERT.
#include <mpi.h>
#include <nvector/nvector_mpiplusx.h>
#include <nvector/nvector_parallel.h>
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include "common/decay.hpp"

namespace tests {
namespace {

int from_world(int (*query)(MPI_Comm, int*)) {
  int result = 0;
  query(MPI_COMM_WORLD, &result);
  return result;
}
int my_rank() { return from_world(MPI_Comm_rank); }
int rank_count() { return from_world(MPI_Comm_size); }
bool is_last_rank() { return my_rank() == rank_count() - 1; }

bool same_on_all_ranks(double value) {
  std::vector<double> all(rank_count());
  MPI_Allgather(&value, 1, MPI_DOUBLE, all.data(), 1, MPI_DOUBLE, MPI_COMM_WORLD);
  return all == std::vector<double>(all.size(), value);
}

// The ranks have 1, 34, 67, ... blocks.
int first_block(int rank) { return rank + 33 * rank * (rank - 1) / 2; }
int my_blocks() { return first_block(my_rank() + 1) - first_block(my_rank()); }
int all_blocks() { return first_block(rank_count()); }

std::vector<double> my_share(const std::vector<double>& whole) {
  const auto width = static_cast<std::ptrdiff_t>(whole.size()) / all_blocks();
  const auto first = whole.begin() + width * first_block(my_rank());
  return {first, first + width * my_blocks()};
}

System my_share(System whole) {
  whole.values = my_share(whole.values);
  whole.blocks = my_blocks();
  return whole;
}

struct Distributed {
  explicit Distributed(support::Vector part, MPI_Comm communicator = MPI_COMM_WORLD)
      : local(std::move(part)), outer(N_VMake_MPIPlusX(communicator, local.get(), local->sunctx)) {}

  N_Vector get() const { return outer.get(); }
  std::vector<double> values() const { return values_of(local.get()); }

  support::Vector local, outer;
};

class Ranks : public SolverTest {
 protected:
  Distributed shared(const std::vector<double>& all) const {
    return Distributed(vector(my_share(all)));
  }

  // The model vector is gone when this returns.
  Factored prepare_shared(const System& part) const {
    Factored result{matrix(part), nullptr};
    const Distributed model(poisoned(part.length()));
    result.S = own(SUNLinSol_GpuChol(model.get(), result.A.get(), context()));
    EXPECT_EQ(SUNLinSolInitialize(result.S.get()), 0);
    return result;
  }

  static int solve_into(const Factored& f, const Distributed& x, const Distributed& b) {
    return SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0);
  }

  static void expect_refused_by_all(int code, bool is_at_fault, const char* cause) {
    EXPECT_REFUSED(code, is_at_fault ? cause : "another rank failed");
    EXPECT_TRUE(same_on_all_ranks(code));
  }

  static constexpr int kSize = 7;
  const System whole = random_system(all_blocks(), kSize);
  const System mine = my_share(whole);
  const std::vector<double> right_side = random_vector(whole.length());
};

TEST_P(Ranks, UnequalSharesMatchKluOnTheWholeBatch) {
  const Factored f = prepare_shared(mine);
  const auto expect_share = [](const Distributed& x, const std::vector<double>& expected) {
    EXPECT_LE(relative_error(x.values(), my_share(expected)), 1e-13);
  };
  for (const MemorySpace space :
       {MemorySpace::host, SUPPORT_HAVE_DEVICE ? GetParam() : MemorySpace::host}) {
    const Distributed b(support::make_vector(space, my_share(right_side), context()));
    const Distributed x(support::make_vector(space, std::vector<double>(mine.length()), context()));
    EXPECT_EQ(SUNMatMatvec(f.A.get(), b.get(), x.get()), 0);
    expect_share(x, whole.multiply(right_side));

    EXPECT_EQ(f.setup(), 0);
    EXPECT_EQ(solve_into(f, x, b), 0);
    expect_share(x, whole.solve_with_klu(right_side));

    N_Vector in_place = b.get();
    EXPECT_EQ(SUNLinSol_GpuChol_SetupShifted(f.S.get(), f.A.get(), 2, 1), 0);
    EXPECT_EQ(SUNLinSol_GpuChol_SolveMany(f.S.get(), 1, &in_place, &in_place), 0);
    expect_share(b, whole.solve_with_klu(right_side, 2));
  }
}

TEST_P(Ranks, ASingularBlockOnOneIsReportedByAllAndCostsTheRestNothing) {
  const Factored f = prepare_shared(mine);
  const Distributed b = shared(right_side);
  const Distributed x(poisoned(mine.length()));
  for (int culprit = 0; culprit < rank_count(); ++culprit) {
    const bool is_culprit = my_rank() == culprit;
    System damaged = mine;
    if (is_culprit) std::fill_n(damaged.block(0), damaged.nnz(), 0.0);
    EXPECT_EQ(f.setup(damaged), SUNLS_LUFACT_FAIL);
    EXPECT_THAT(last_error(), HasSubstr(is_culprit ? "block 0" : "another rank has a block"));
    EXPECT_EQ(SUNLinSolLastFlag(f.S.get()), SUNLS_LUFACT_FAIL);
    EXPECT_EQ(f.failed(), is_culprit ? 1 : 0);

    EXPECT_EQ(solve_into(f, x, b), SUNLS_LUFACT_FAIL);
    std::vector<double> actual = x.values();
    const std::vector<double> expected = my_share(whole.solve_with_klu(right_side));
    EXPECT_EQ(std::isnan(actual[0]), is_culprit);
    if (is_culprit) std::copy_n(expected.begin(), kSize, actual.begin());
    EXPECT_LE(relative_error(actual, expected), 1e-13);

    EXPECT_EQ(f.setup(mine), 0);
    EXPECT_EQ(solve_into(f, x, b), 0);
  }
}

TEST_P(Ranks, AFatalFailureOnOneIsThatOfAll) {
  const bool last = is_last_rank();
  const Factored f = prepare_shared(mine);
  const Distributed b = shared(right_side);
  const Distributed unfit(poisoned(mine.length() + (last ? 1 : 0)));
  N_Vector input = b.get();
  N_Vector output = unfit.get();
  const char* cause = "has local length";

  EXPECT_EQ(SUNLinSol_GpuChol(output, f.A.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr(last ? cause : "another rank failed"));
  expect_refused_by_all(SUNMatMatvec(f.A.get(), input, output), last, cause);
  expect_refused_by_all(SUNGpuSparse_UseWorstBlockNorm(output, f.A.get()), last, cause);
  EXPECT_EQ(f.setup(), 0);
  expect_refused_by_all(solve_into(f, unfit, b), last, cause);
  expect_refused_by_all(SUNLinSol_GpuChol_SolveMany(f.S.get(), 1, &output, &input), last, cause);

  // One rank's fatal error takes precedence over the other ranks' recoverable ones.
  EXPECT_EQ(SUNMatZero(f.A.get()), 0);
  expect_refused_by_all(SUNLinSolSetup(f.S.get(), last ? nullptr : f.A.get()), last, "NULL");
  EXPECT_EQ(f.setup(mine), 0);

  EXPECT_REFUSED(solve_into(factor(mine), b, b), "the solver was not made with one");
}

TEST_P(Ranks, TheNormIsThatOfTheWorstBlockOfAny) {
  const support::Matrix A = matrix(mine);
  const std::vector<double> ones(whole.length(), 1);
  const Distributed weights = shared(ones);
  const Distributed model = shared(ones);
  EXPECT_EQ(SUNGpuSparse_UseWorstBlockNorm(model.get(), A.get()), 0);
  const support::Vector x(N_VClone(model.get()));

  for (int owner = 0; owner < rank_count(); ++owner) {
    const std::size_t position = std::size_t{kSize} * (first_block(owner + 1) - 1);
    const auto with = [&](double value) {
      std::vector<double> values = ones;
      values[position] = value;
      return values;
    };
    const auto norm_with = [&](double value) {
      support::set_values(N_VGetLocalVector_MPIPlusX(x.get()), my_share(with(value)));
      return N_VWrmsNorm(x.get(), weights.get());
    };
    EXPECT_TRUE(std::isnan(norm_with(NAN)));
    EXPECT_EQ(norm_with(HUGE_VAL), HUGE_VAL);
    EXPECT_DOUBLE_EQ(norm_with(10), std::sqrt((100.0 + kSize - 1) / kSize));
    EXPECT_DOUBLE_EQ(N_VWrmsNormMask(x.get(), weights.get(), shared(with(0)).get()), 1);

    sunindextype block = -2;
    EXPECT_EQ(SUNGpuSparse_GetWorstBlock(x.get(), weights.get(), &block), 0);
    EXPECT_EQ(block, my_rank() == owner ? my_blocks() - 1 : -1);
  }

  const Distributed unfit(poisoned(mine.length() + 1));
  EXPECT_EQ(N_VWrmsNorm(x.get(), is_last_rank() ? unfit.get() : weights.get()), HUGE_VAL);
}

TEST_P(Ranks, AParallelVectorIsRefusedByNameWhateverTheMatrixsLength) {
  constexpr int kLocal = 6;
  const support::Vector y(
      N_VNew_Parallel(MPI_COMM_WORLD, kLocal, sunindextype{kLocal} * rank_count(), context()));
  for (const int blocks : {2, 2 * rank_count()}) {
    const support::Matrix A = matrix(random_system(blocks, 3));
    EXPECT_EQ(SUNLinSol_GpuChol(y.get(), A.get(), context()), nullptr);
    EXPECT_THAT(last_error(), HasSubstr("MPIPlusX"));
    EXPECT_REFUSED(SUNMatMatvec(A.get(), y.get(), support::Vector(N_VClone(y.get())).get()),
                   "MPIPlusX");
  }
}

enum class Route { plain, fused, single, krylov };

// Some blocks of Decay, on MPIPlusX vectors.
struct DecayShare {
  static constexpr double kFast = Decay::kFast;

  double rate(std::size_t block) const { return Decay().rate(first + static_cast<int>(block)); }
  std::vector<double> solution(double t) const {
    return Decay().solution(t, first, first + blocks);
  }

  static int rates(double /*t*/, N_Vector y, N_Vector slope, void* data) {
    std::vector<double> v = values_of(N_VGetLocalVector_MPIPlusX(y));
    for (std::size_t k = 0; k < v.size(); k += 2) {
      v[k + 1] = kFast * (v[k] - v[k + 1]);
      v[k] *= -static_cast<DecayShare*>(data)->rate(k / 2);
    }
    support::set_values(N_VGetLocalVector_MPIPlusX(slope), v);
    return 0;
  }

  static int jacobian(double /*t*/, N_Vector /*y*/, N_Vector /*f*/, SUNMatrix J, void* data,
                      N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
    DecayShare& self = *static_cast<DecayShare*>(data);
    std::vector<double> values;
    for (int b = 0; b < self.blocks; ++b)
      values.insert(values.end(), {-self.rate(b), kFast, -kFast});
    const int flag = self.spoil ? self.spoil(self.jacobians++, values.back()) : 0;
    return flag != 0 ? flag : SUNMatrix_GpuSparse_SetValues(J, values.data());
  }

  // May change an entry of Jacobian number `call`, and gives the callback's result.
  using Spoil = std::function<int(int call, double& entry)>;

  int first, blocks;
  Spoil spoil;
  int jacobians = 0;
};

class Integration : public Ranks {
 protected:
  struct Result {
    int flag = 0;
    long steps = 0, failures = 0;
    std::vector<double> state;
  };

  // The last rank's Jacobians are spoilt.
  Result on_all_ranks(Route route, const DecayShare::Spoil& spoil = {}) const {
    const DecayShare decay{first_block(my_rank()), my_blocks(), is_last_rank() ? spoil : nullptr};
    Result result = integrate(route, decay, MPI_COMM_WORLD);
    EXPECT_TRUE(same_on_all_ranks(result.flag));
    EXPECT_TRUE(same_on_all_ranks(static_cast<double>(result.steps)));
    if (result.flag == CV_SUCCESS) {
      EXPECT_LE(relative_error(result.state, decay.solution(1)), 1e-4);
    }
    return result;
  }

  Result integrate(Route route, DecayShare decay, MPI_Comm communicator) const {
    const Distributed y(vector(decay.solution(0)), communicator);
    const support::Matrix A = matrix({decay.blocks,
                                      2,
                                      {0, 1, 3},
                                      {0, 0, 1},
                                      std::vector<double>(std::size_t{3} * decay.blocks)});
    EXPECT_EQ(SUNGpuSparse_UseWorstBlockNorm(y.get(), A.get()), 0);
    const support::LinearSolver S = make_solver(route, y.get(), A.get());

    const std::shared_ptr<void> owner(CVodeCreate(CV_BDF, context()),
                                      [](void* memory) { CVodeFree(&memory); });
    void* cvode = owner.get();
    EXPECT_EQ(CVodeInit(cvode, DecayShare::rates, 0, y.get()), 0);
    EXPECT_EQ(CVodeSetUserData(cvode, &decay), 0);
    EXPECT_EQ(CVodeSStolerances(cvode, 1e-6, 1e-9), 0);
    if (route == Route::fused) {
      EXPECT_EQ(SUNLinSol_GpuChol_AttachCVode(cvode, S.get(), A.get(), DecayShare::jacobian), 0);
    } else {
      EXPECT_EQ(CVodeSetLinearSolver(cvode, S.get(), A.get()), 0);
      EXPECT_EQ(CVodeSetJacFn(cvode, DecayShare::jacobian), 0);
    }

    Result result;
    double time = 0;
    result.flag = CVode(cvode, 1, y.get(), &time, CV_NORMAL);
    CVodeGetNumSteps(cvode, &result.steps);
    CVodeGetNumStepSolveFails(cvode, &result.failures);
    result.state = y.values();
    if (route == Route::single && result.flag == CV_SUCCESS && !on_device()) {
      EXPECT_EQ(get(SUNLinSol_GpuChol_GetPrecisionUsed, S.get()), SUNGPUCHOL_SINGLE);
    }
    return result;
  }

 private:
  support::LinearSolver make_solver(Route route, N_Vector y, SUNMatrix A) const {
    if (route == Route::krylov) {
      return support::krylov_solver(own(SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, context()), "GMRES"),
                                    own(SUNGpuPrec_ILU0(A)));
    }
    support::LinearSolver S = own(SUNLinSol_GpuChol(y, A, context()));
    if (route == Route::single) {
      EXPECT_EQ(SUNLinSol_GpuChol_SetPrecision(S.get(), SUNGPUCHOL_SINGLE), 0);
    }
    return S;
  }
};

TEST_P(Integration, UnequalSharesTakeTheStepsOfOneRank) {
  for (const Route route : {Route::plain, Route::fused, Route::single}) {
    SCOPED_TRACE(static_cast<int>(route));
    const Result together = on_all_ranks(route);
    const Result alone = integrate(route, {0, all_blocks(), {}}, MPI_COMM_SELF);
    EXPECT_EQ(together.flag, CV_SUCCESS);
    EXPECT_EQ(together.steps, alone.steps);
    EXPECT_LE(relative_error(together.state, my_share(alone.state)), 1e-10);
  }
}

TEST_P(Integration, AllSurviveOneRanksFailedSetupAndStopAfterTen) {
  for (const Route route : {Route::plain, Route::fused, Route::single, Route::krylov}) {
    SCOPED_TRACE(static_cast<int>(route));
    const Result once = on_all_ranks(route, [](int call, double& entry) {
      if (call == 1) entry = NAN;
      return 0;
    });
    EXPECT_EQ(once.flag, CV_SUCCESS);
    EXPECT_GE(once.failures, 1);

    const Result for_good = on_all_ranks(route, [](int call, double& entry) {
      if (call >= 1) entry = NAN;
      return 0;
    });
    EXPECT_EQ(for_good.flag, CV_CONV_FAILURE);
    EXPECT_GT(for_good.steps, 0);
  }
}

TEST_P(Integration, TheFusedSetupPassesOnOneRanksRecoverableThenFatalCallback) {
  const Result result = on_all_ranks(Route::fused, [](int call, double& /*entry*/) {
    return call == 1 ? 1 : -static_cast<int>(call == 3);
  });
  EXPECT_EQ(result.flag, CV_LSETUP_FAIL);
  EXPECT_GE(result.failures, 1);
  EXPECT_GT(result.steps, 0);
}

// Only the last rank's function couples the two unknowns of a block, so only it has two colours.
// The function is collective, and fails on that rank alone in the second Jacobian.
TEST_P(Ranks, DifferencesKeepUnlikePatternsAndOneRanksFailureInStep) {
  static SUNMatrix matrix_in_use = nullptr;
  const auto rates = [](double, N_Vector y, N_Vector slope, void* failures) {
    std::vector<double> v = values_of(N_VGetLocalVector_MPIPlusX(y));
    for (std::size_t k = 0; k < v.size(); k += 2) {
      v[k + 1] = (is_last_rank() ? v[k] : 0) - v[k + 1];
      v[k] = -v[k];
    }
    support::set_values(N_VGetLocalVector_MPIPlusX(slope), v);
    MPI_Barrier(MPI_COMM_WORLD);
    long evaluations = 0;
    if (failures != nullptr) SUNGpuJac_GetCounts(matrix_in_use, nullptr, &evaluations);
    return is_last_rank() && evaluations == 4 && (*static_cast<int*>(failures))++ == 0 ? 1 : 0;
  };
  const Distributed y(vector(std::vector<double>(std::size_t{2} * my_blocks(), 1)));
  const support::Matrix A = own(SUNGpuJac_Probe(rates, 0, y.get(), nullptr, my_blocks(), 2,
                                                SUNGPUSPARSE_BLOCK_MAJOR, memory(), nullptr));
  matrix_in_use = A.get();
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(A.get()), is_last_rank() ? 3 : 2);

  const auto minus_identity = [](double, N_Vector, N_Vector, SUNMatrix J, void*, auto...) {
    return SUNMatScaleAddI(0, J) + SUNMatScaleAdd(-2, J, J);
  };
  SUNGpuJacEntry worst{};
  EXPECT_EQ(SUNGpuJac_Check(A.get(), minus_identity, rates, 0, y.get(), nullptr, &worst), 0);
  EXPECT_NEAR(worst.error, is_last_rank() ? 1 : 0, 1e-4);

  const support::LinearSolver S = own(SUNLinSol_GpuChol(y.get(), A.get(), context()));
  const std::shared_ptr<void> cvode(CVodeCreate(CV_BDF, context()),
                                    [](void* memory) { CVodeFree(&memory); });
  int failures = 0;
  double time = 0;
  EXPECT_EQ(CVodeInit(cvode.get(), rates, 0, y.get()), 0);
  EXPECT_EQ(CVodeSetUserData(cvode.get(), &failures), 0);
  EXPECT_EQ(CVodeSStolerances(cvode.get(), 1e-8, 1e-10), 0);
  EXPECT_EQ(CVodeSetLinearSolver(cvode.get(), S.get(), A.get()), 0);
  EXPECT_EQ(CVodeSetJacEvalFrequency(cvode.get(), 1), 0);
  EXPECT_EQ(SUNGpuJac_AttachCVode(cvode.get(), A.get(), rates, nullptr), 0);
  EXPECT_EQ(CVode(cvode.get(), 1, y.get(), &time, CV_NORMAL), 0);
  EXPECT_EQ(failures > 0, is_last_rank());
  EXPECT_NEAR(y.values()[1], (is_last_rank() ? 2 : 1) * std::exp(-1), 1e-6);
}

ON_BOTH_BACKENDS(Ranks);
ON_BOTH_BACKENDS(Integration);

}  // namespace
}  // namespace tests

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleMock(&argc, argv);
  const int result = RUN_ALL_TESTS();
  MPI_Finalize();
  const bool all_skipped = testing::UnitTest::GetInstance()->successful_test_count() == 0;
  return result == 0 && all_skipped ? 77 : result;  // 77 tells CTest "skipped"
}

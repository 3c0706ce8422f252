#include <cvode/cvode.h>
#include <malloc.h>

#include <cmath>
#include <thread>

#include "common/solver_test.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/plan_cache.hpp"

namespace tests {
namespace {

using Lifecycle = SolverTest;

// Integrators take any code that they do not list for success.
#if SUNDIALS_VERSION_MAJOR >= 7
constexpr int kBadArgument = SUN_ERR_ARG_INCOMPATIBLE;
constexpr int kNullArgument = SUN_ERR_ARG_CORRUPT;
#else
constexpr int kBadArgument = SUNLS_ILL_INPUT;
constexpr int kNullArgument = SUNLS_MEM_NULL;
#endif

TEST_P(Lifecycle, MisuseGetsACodeThatIntegratorsKnow) {
  const Factored f = prepare(random_system(2, 2));
  solve(f, {1, 2, 3, 4}, kBadArgument);
  EXPECT_THAT(last_error(), HasSubstr("SUNLinSolSetup has not been called"));
  EXPECT_EQ(SUNLinSolSetup(f.S.get(), nullptr), kNullArgument);
  EXPECT_EQ(SUNLinSolSetup(f.S.get(), matrix(random_system(4, 1)).get()), kBadArgument);
  EXPECT_THAT(last_error(), HasSubstr("made for 2 blocks of size 2"));

  ASSERT_EQ(f.setup(), 0);
  solve(f, {1, 2, 3}, kBadArgument);
  EXPECT_THAT(last_error(), HasSubstr("b has length 3"));
  EXPECT_REFUSED(SUNLinSol_GpuChol_GetBlockStatus(f.S.get(), nullptr), "status is NULL");
  EXPECT_REFUSED(SUNLinSol_GpuChol_SetMethod(nullptr, SUNGPUCHOL_LU), "the solver is NULL");
  const support::LinearSolver foreign(SUNLinSolNewEmpty(context()));
  EXPECT_REFUSED(SUNLinSol_GpuChol_SetMethod(foreign.get(), SUNGPUCHOL_LU),
                 "not a SUNLinSol_GpuChol");

  EXPECT_EQ(SUNLinSol_GpuChol(vector({1}).get(), f.A.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("y has length 1"));
}

TEST_P(Lifecycle, SetupAndSolveLeaveTheirInputsAlone) {
  for (const int n : {9, 70}) {
    const System system = random_system(7, n);
    const Factored f = factor(system);
    std::vector<double> values(system.values.size());
    ASSERT_EQ(SUNMatrix_GpuSparse_GetValues(f.A.get(), values.data()), 0);
    EXPECT_EQ(values, system.values);

    const std::vector<double> right = random_vector(system.length());
    const support::Vector b = vector(right);
    const support::Vector x = poisoned(right.size());
    ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0);
    EXPECT_EQ(values_of(b.get()), right);
    ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), b.get(), b.get(), 0), 0);
    EXPECT_EQ(values_of(b.get()), values_of(x.get()));
  }
}

TEST_P(Lifecycle, FactorsSurviveInitializeAndTheMatrix) {
  const System system = random_system(7, 9);
  Factored f = factor(system);
  ASSERT_EQ(SUNMatZero(f.A.get()), 0);
  ASSERT_EQ(SUNLinSolInitialize(f.S.get()), 0);
  ASSERT_EQ(SUNLinSol_GpuChol_SetMethod(f.S.get(), SUNGPUCHOL_CHOLESKY), 0);
  f.A.reset();
  expect_solves_like_klu(f, system);
}

TEST_P(Lifecycle, SetupTakesACloneOrAnotherPatternOfTheSameSize) {
  const System system = random_system(7, 9);
  const Factored f = prepare(system);
  const support::Matrix clone = own(SUNMatClone(f.A.get()));
  ASSERT_EQ(SUNMatCopy(f.A.get(), clone.get()), 0);
  ASSERT_EQ(SUNMatScaleAddI(1, clone.get()), 0);
  ASSERT_EQ(SUNLinSolSetup(f.S.get(), clone.get()), 0);
  expect_solves_like_klu(f, system, 1);

  const System other = random_system(7, 9, {0.7, System::Format::csc});
  ASSERT_EQ(SUNLinSolSetup(f.S.get(), matrix(other).get()), 0);
  expect_solves_like_klu(f, other);
}

TEST_P(Lifecycle, HostVectorsServeEitherBackEnd) {
  const System system = random_system(7, 9);
  const Factored f = factor(system);
  const std::vector<double> b = random_vector(system.length());
  const support::Vector x = support::make_host_vector(b, context());
  ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
  EXPECT_EQ(values_of(x.get()), solve(f, b));
}

TEST_P(Lifecycle, ThreadsWithOnePatternGetTheSameBits) {
  for (const int n : {23, 71}) {
    const System system = random_system(50, n);
    const std::vector<double> b = random_vector(system.length());
    std::vector<std::vector<double>> results(8);
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (std::vector<double>& result : results) {
      threads.emplace_back([&] {
        const support::Context own_context = support::make_context();
        const support::Matrix A = system.matrix(memory(), own_context.get());
        const support::Vector x = support::make_host_vector(b, own_context.get());
        const support::LinearSolver S = own(SUNLinSol_GpuChol(x.get(), A.get(), own_context.get()));
        EXPECT_EQ(SUNLinSolSetup(S.get(), A.get()), 0);
        EXPECT_EQ(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0), 0);
        result = values_of(x.get());
      });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_THAT(results, testing::Each(solve(factor(system), b)));
  }
}

TEST_P(Lifecycle, AThousandSolvesNeedNoMatrixAndTwoSolversDoNotMix) {
  const System first = random_system(5, 9);
  System second = first;
  second.block(2)[0] = 0;
  const std::vector<double> b = random_vector(first.length());
  const std::vector expected{solve(factor(first), b), solve(factor(second), b)};
  const Factored f = prepare(first);
  const Factored g = prepare(second);
  for (int cycle = 0; cycle < 2000; ++cycle) {
    ASSERT_EQ(cycle < 1000 ? f.setup(first) : SUNMatZero(f.A.get()), 0);
    ASSERT_EQ(g.setup(second), 0);
    ASSERT_EQ(solve(f, b), expected[0]);
    ASSERT_EQ(solve(g, b), expected[1]);
  }
  EXPECT_THAT(solve(f, std::vector<double>(b.size())), testing::Each(0));
}

TEST_P(Lifecycle, AThousandSolversWithOnePatternShareOneAnalysis) {
  namespace symbolic = sungpu::symbolic;
  const System one = grid_system(1, 6, 1, 1);
  const auto pattern = sungpu::Pattern::from_csr(one.n, one.pointers.data(), one.indices.data());
  const auto plan = symbolic::PlanCache::instance().plan_for(
      {pattern.row_start, pattern.column}, symbolic::Symmetry::definite,
      on_device() ? symbolic::Target::gpu : symbolic::Target::cpu);
  const long holders = plan.use_count();
  for (int cycle = 0; cycle < 1000; ++cycle) {
    const System system = grid_system(1 + cycle % 37, 6, 1, 1);
    const Factored f = factor(system);
    ASSERT_EQ(plan.use_count(), holders + 1);
    expect_solves_like_klu(f, system);
  }
  EXPECT_EQ(plan.use_count(), holders);
}

#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
// glibc counts the few freed chunks of each small size that it keeps for a thread as in use. With
// that store filled first, they count the same every time.
std::size_t heap_in_use() {
  for (std::size_t size = 24; size <= 1032; size += 16) {
    const std::vector<std::vector<char>> chunks(16, std::vector<char>(size));
  }
  return mallinfo2().uordblks;
}

TEST_P(Lifecycle, AThousandIntegrationsFromScratchLeaveTheHeapAsItWas) {
  const auto decay = [](double, N_Vector y, N_Vector slope, void*) {
    N_VScale(-1, y, slope);
    return 0;
  };
  const auto jacobian = [](double, N_Vector, N_Vector, SUNMatrix J, void*, N_Vector, N_Vector,
                           N_Vector) { return SUNMatScaleAddI(0, J) + SUNMatScaleAdd(-2, J, J); };
  const auto integrate = [&](int blocks) {
    const Factored f = prepare(grid_system(blocks, 6, 1, 1));
    const support::Vector y =
        support::make_host_vector(std::vector<double>(std::size_t{6} * blocks, 1), context());
    void* cvode = CVodeCreate(CV_BDF, context());
    double time = 0;
    EXPECT_EQ(CVodeInit(cvode, decay, 0, y.get()), 0);
    EXPECT_EQ(CVodeSStolerances(cvode, 1e-5, 1e-9), 0);
    EXPECT_EQ(CVodeSetLinearSolver(cvode, f.S.get(), f.A.get()), 0);
    EXPECT_EQ(CVodeSetJacFn(cvode, jacobian), 0);
    EXPECT_EQ(CVode(cvode, 0.1, y.get(), &time, CV_NORMAL), 0);
    EXPECT_THAT(values_of(y.get()), testing::Each(testing::DoubleNear(std::exp(-0.1), 1e-4)));
    CVodeFree(&cvode);
  };
  // The first hundred fill the caches. A leak of one small allocation a cycle would exceed the
  // bound.
  std::size_t in_use = 0;
  for (int cycle = 0; cycle < 1100 && !HasFailure(); ++cycle) {
    if (cycle == 100) in_use = heap_in_use();
    integrate(1 + cycle % 37);
  }
  if (!on_device()) {  // CUDA's driver has a use of the heap of its own
    EXPECT_LT(heap_in_use(), in_use + 32'000);
  }
}
#endif

TEST_P(Lifecycle, AVectorsArrayMayBeSwappedBetweenSolves) {
  const Factored f = factor(full_system(1, 1, {2}));
  std::vector<double> values{6, 8};
  const support::Vector x = own(N_VMake_Serial(1, values.data(), context()), "a vector");
  for (double& value : values) {
    N_VSetArrayPointer(&value, x.get());
    ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
  }
  EXPECT_THAT(values, ElementsAre(3, 4));
}

ON_BOTH_BACKENDS(Lifecycle);

}  // namespace
}  // namespace tests

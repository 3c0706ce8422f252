// The C++ header, and with it the integration of whole cells in registers.
#include <stdexcept>
#include <sungpu/integrator.hpp>

#include "integrator/functors/models.hpp"
#include "integrator/harness/oracle.hpp"
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Functors = IntegratorTest;
ON_BOTH_BACKENDS(Functors);

Outcome advance_on_host(SUNGpuIntegrator g, int n, Values y, double t1, int output_times = 0) {
  const std::size_t cells = y.size() / n;
  Outcome result;
  result.y = std::move(y);
  result.t_reached.resize(cells);
  result.status.assign(cells, kUnwritten);
  result.evaluations.resize(cells);
  result.outputs.resize(result.y.size() * output_times);
  SUNGpuPerCell arrays{};
  arrays.t_reached = result.t_reached.data();
  arrays.status = result.status.data();
  arrays.evaluations = result.evaluations.data();
  if (output_times > 0) arrays.outputs = result.outputs.data();
  check(SUNGpuIntegrator_SetArrayMemory(g, SUNMEMTYPE_HOST));
  result.code = SUNGpuIntegrator_Advance(g, static_cast<sunindextype>(cells), result.y.data(), 0,
                                         t1, &arrays);
  SUNGpuIntegrator_GetStatistics(g, &result.statistics);
  return result;
}

std::unique_ptr<FunctorModel> model_of(const Scheme& scheme, Functor which) {
  static const support::Context context = support::make_context();
  std::unique_ptr<FunctorModel> model;
  if constexpr (sungpu::kHaveCuda) {
    if (scheme.on_device()) model = functor_on_gpu(which, context.get());
  }
  if (!model) model = functor_on_cpu(which, context.get());
  check(SUNGpuIntegrator_SetMethod(model->get(), scheme.method));
  return model;
}

TEST_EACH_METHOD(Functors, RobertsonMatchesCvodeAtEveryOutput) {
  const Problem problem = robertson();
  const auto model = model_of(scheme, Functor::robertson);
  const int times = static_cast<int>(problem.times.size());
  check(SUNGpuIntegrator_SetScalarTolerances(model->get(), 1e-8, 1e-18));
  check(SUNGpuIntegrator_SetOutputTimes(model->get(), times, problem.times.data()));
  const Outcome outcome = advance_on_host(model->get(), 3, repeated(problem.start, 3), 1e11, times);
  ASSERT_TRUE(all_done(outcome));
  EXPECT_EQ(outcome.statistics.cells_at_once, 0) << "the cells were not kept in registers";
  EXPECT_EQ(outcome.statistics.evaluations,
            std::accumulate(outcome.evaluations.begin(), outcome.evaluations.end(), 0));
  for (const int cell : {0, 1, 2}) {
    const Values expected = run_oracle(problem, 1e-12, 1e-22, cell / 7.0).outputs;
    EXPECT_LT(largest_error(outcome.of({cell}).outputs, expected, 1e-10), 1e-6);
  }
}

TEST_EACH_METHOD(Functors, ACellsBitsDoNotDependOnTheOthers) {
  const auto model = model_of(scheme, Functor::robertson);
  check(SUNGpuIntegrator_SetScalarTolerances(model->get(), 1e-3, 1e-8));
  const int count = scheme.on_device() ? 1'000'000 : 500;
  const Outcome few = advance_on_host(model->get(), 3, repeated({1, 0, 0}, 7), 40);
  Integers kinds(count);
  for (int cell = 0; cell < count; ++cell) kinds[cell] = cell % 7;
  EXPECT_TRUE(
      same_bits(advance_on_host(model->get(), 3, repeated({1, 0, 0}, count), 40), few.of(kinds)));
}

// On a GPU, so many cells are copied and integrated in several slices.
TEST_P(Functors, EachOfManyCellsKeepsItsPlaceInEitherLayout) {
  const auto model = model_of(with(SUNGPU_RODAS4), Functor::forced_and_growing);
  const std::size_t cells = on_device() ? 600'001 : 101;
  const Values times{0.5, 1};
  check(SUNGpuIntegrator_SetOutputTimes(model->get(), 2, times.data()));
  for (const auto layout : {SUNGPUSPARSE_BLOCK_MAJOR, SUNGPUSPARSE_UNKNOWN_MAJOR}) {
    check(SUNGpuIntegrator_SetLayout(model->get(), layout));
    Values start(2 * cells), end(2 * cells), outputs(4 * cells);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const auto store = [&](Values& array, const Values& own) {
        for (std::size_t j = 0; j < own.size(); ++j) {
          array[layout == SUNGPUSPARSE_BLOCK_MAJOR ? cell * own.size() + j : j * cells + cell] =
              own[j];
        }
      };
      const double first = 0.5 * static_cast<double>(cell + 1) / static_cast<double>(cells);
      store(start, {0, first});
      store(end, {std::sin(1), first / (1 - first)});
      store(outputs, {std::sin(0.5), first / (1 - first / 2), std::sin(1), first / (1 - first)});
    }
    const Outcome outcome = advance_on_host(model->get(), 2, start, 1, 2);
    EXPECT_TRUE(all_done(outcome));
    EXPECT_TRUE(near(outcome.y, end, 2e-5));
    EXPECT_TRUE(near(outcome.outputs, outputs, 2e-5));
  }
}

TEST_EACH_METHOD(Functors, ACellFailsAloneWithItsCause) {
  const auto model = model_of(scheme, Functor::forced_and_growing);
  const Outcome outcome = advance_on_host(model->get(), 2, {0, 0.25, 0, 1, kNan, 0, 0, -1}, 2);
  EXPECT_EQ(outcome.code, SUNGPU_CELLS_FAILED);
  EXPECT_THAT(outcome.status, ElementsAre(0, SUNGPU_CELL_STEP_TOO_SMALL, SUNGPU_CELL_NOT_FINITE,
                                          SUNGPU_CELL_NOT_FINITE));
  EXPECT_TRUE(near(outcome.t_reached, {2, 1, 0, 1}, 1e-3));
  EXPECT_TRUE(near(outcome.of({0, 3}).y, {std::sin(2), 0.5, std::sin(1), -0.5}, 2e-5));
}

TEST_EACH_METHOD(Functors, ADoseIsGivenAtAStop) {
  const auto model = model_of(scheme, Functor::forced_and_growing);
  const Values stops{1}, doses{0, 0.25};
  check(SUNGpuIntegrator_SetStops(model->get(), 1, stops.data(), doses.data()));
  const Outcome outcome = advance_on_host(model->get(), 2, {0, 0.2}, 2);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, {std::sin(2), 1}, 5e-5));
}

TEST_EACH_METHOD(Functors, AnEventTakesTheSameModelThroughTheCallbacks) {
  const auto model = model_of(scheme, Functor::robertson);
  check(model->set_event());
  const Outcome outcome = advance_on_host(model->get(), 3, {1, 0, 0}, 1e5);
  ASSERT_THAT(outcome.status, ElementsAre(1));
  Problem problem = robertson();
  problem.times = outcome.t_reached;
  EXPECT_NEAR(outcome.y[0], 0.5, 1e-9);
  EXPECT_TRUE(near(outcome.y, run_oracle(problem, 1e-12, 1e-22).outputs, 1e-5));
}

TEST_EACH_METHOD(Functors, ALargerModelGetsASparsePattern) {
  Values start(kChainLength), poisson{std::exp(-10)};
  start[0] = 1;
  for (int i = 1; i < kChainLength; ++i) poisson.push_back(poisson.back() * 10 / i);
  const Outcome outcome =
      advance_on_host(model_of(scheme, Functor::chain)->get(), kChainLength, start, 10);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, poisson, 1e-5));
  EXPECT_EQ(outcome.statistics.colours, 2);
}

TEST_P(Functors, ACancelledCallLeavesTheCellsAsTheyWere) {
  const auto model = model_of(with(SUNGPU_BDF), Functor::robertson);
  const auto cancel = [](sunindextype, sunindextype, void*) { return 1; };
  check(SUNGpuIntegrator_SetProgress(model->get(), cancel, nullptr));
  const Outcome outcome = advance_on_host(model->get(), 3, repeated({1, 0, 0}, 100), 40);
  EXPECT_EQ(outcome.status, Integers(100, SUNGPU_CELL_CANCELLED));
  EXPECT_EQ(outcome.y, repeated({1, 0, 0}, 100));
}

// The sensitivities have more unknowns than the kernel was compiled for.
TEST(FunctorsOnTheCpu, SensitivitiesGoThroughTheCallbacks) {
  const support::Context context = support::make_context();
  const sungpu::CpuIntegrator<1> integrator(
      [](sunindextype, double, const double* y, double* dydt) { dydt[0] = -y[0]; },
      [](sunindextype, double, const double*, double* dfdy) { dfdy[0] = -1; }, context.get());
  const auto dfdp = [](const SUNGpuWork* work, void*) {
    std::fill_n(SUNGpuWork_Results(work), SUNGpuWork_Items(work), 1);
    return 0;
  };
  check(SUNGpuIntegrator_SetSensitivities(integrator, 1, dfdp, nullptr, nullptr));
  EXPECT_TRUE(
      near(advance_on_host(integrator, 2, {1, 0}, 1).y, {std::exp(-1), 1 - std::exp(-1)}, 1e-5));
}

TEST(FunctorsOnTheCpu, ALambdaThatThrowsStopsTheCall) {
  const support::Context context = support::make_context();
  const auto rates = [](sunindextype cell, double /*t*/, const double* y, double* dydt) {
    if (cell == 1) throw std::runtime_error("no rates today");
    dydt[0] = -y[0];
  };
  const Outcome outcome =
      advance_on_host(sungpu::CpuIntegrator<1>(rates, context.get()), 1, {1, 1, 1}, 1);
  EXPECT_REFUSED(outcome.code, "no rates today");
  EXPECT_THAT(outcome.status, ElementsAre(0, SUNGPU_CELL_CANCELLED, SUNGPU_CELL_CANCELLED));
  EXPECT_TRUE(near(outcome.y, {std::exp(-1), 1, 1}, 5e-6));

  EXPECT_EQ(sungpu::CpuIntegrator<1>(rates, nullptr), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("sunctx"));
}

}  // namespace
}  // namespace tests

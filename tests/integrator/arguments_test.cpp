// A bad argument gets a negative code and a message, and changes nothing.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Arguments = IntegratorTest;
ON_BOTH_BACKENDS(Arguments);

using Indices = std::vector<sunindextype>;

int never_called(const SUNGpuWork* /*work*/, void* /*data*/) { return 1; }

TEST_P(Arguments, OfCreate) {
  const auto expect_refused = [&](sunindextype n, const Indices& rowptr, const Indices& colind,
                                  SUNGpuCellsFn rhs, SUNGpuCellsFn jacobian, const char* cause) {
    EXPECT_EQ(SUNGpuIntegrator_Create(n, rowptr.data(), colind.data(), rhs, jacobian, nullptr,
                                      memory(), context()),
              nullptr);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  };
  expect_refused(0, {0}, {}, never_called, nullptr, "Create");
  expect_refused(-1, {}, {}, never_called, nullptr, "Create");
  expect_refused(std::numeric_limits<sunindextype>::max(), {}, {}, never_called, nullptr, "Create");
  expect_refused(1, {0, 1}, {0}, nullptr, nullptr, "rhs");
  expect_refused(1, {}, {}, never_called, never_called, "Create");
  expect_refused(1, {0, 1}, {}, never_called, nullptr, "Create");
  expect_refused(1, {}, {0}, never_called, nullptr, "Create");
  expect_refused(1, {1, 2}, {0, 0}, never_called, nullptr, "Create");
  expect_refused(2, {0, 2, 1}, {0, 1}, never_called, nullptr, "Create");
  expect_refused(2, {0, 1, 2}, {0, 2}, never_called, nullptr, "Create");
  expect_refused(2, {0, 1, 2}, {-1, 1}, never_called, nullptr, "Create");
  EXPECT_EQ(SUNGpuIntegrator_Create(1, nullptr, nullptr, never_called, nullptr, nullptr, memory(),
                                    nullptr),
            nullptr);
  EXPECT_EQ(SUNGpuIntegrator_Create(1, nullptr, nullptr, never_called, nullptr, nullptr,
                                    SUNMEMTYPE_PINNED, context()),
            nullptr);
}

TEST_P(Arguments, OfAdvance) {
  Integration integration(with(SUNGPU_BDF), decay());
  for (const auto& [start, end] :
       {std::pair{1.0, 0.0}, {kNan, 1}, {0, kNan}, {0, kInfinity}, {-kInfinity, 0}}) {
    const Outcome outcome = integration.advance({{1, 2}}, start, end);
    EXPECT_REFUSED(outcome.code, "Advance");
    EXPECT_THAT(outcome.y, ElementsAre(1, 2));
    EXPECT_THAT(outcome.status, ElementsAre(kUnwritten, kUnwritten));
  }
  double state = 1;
  EXPECT_REFUSED(SUNGpuIntegrator_Advance(integration.get(), -1, &state, 0, 1, nullptr), "Advance");
  EXPECT_REFUSED(SUNGpuIntegrator_Advance(integration.get(), 1, nullptr, 0, 1, nullptr),
                 "y is NULL");
  EXPECT_EQ(SUNGpuIntegrator_Advance(integration.get(), 0, nullptr, 0, 1, nullptr), 0);
  if (on_device()) {
    EXPECT_REFUSED(SUNGpuIntegrator_Advance(integration.get(), 1, &state, 0, 1, nullptr),
                   "Advance");
  }
  EXPECT_EQ(state, 1);
  EXPECT_TRUE(all_done(integration.advance({{1}}, 0, 1)));
}

TEST_P(Arguments, OfTheSetters) {
  Integration integration(with(SUNGPU_BDF), {{-y(0), y(0) - y(1)}, diagonal_matrix({1, 0})});
  integration.set_output_times({0.5});
  integration.set_stops({0.25}, {1, 0});
  integration.set_events({y(0) - 1}, {{0, SUNFALSE}});
  const Outcome before = integration.advance({{1, 1}}, 0, 1);
  SUNGpuIntegrator g = integration.get();

  for (const double bad : {kNan, kInfinity, -1.0}) {
    EXPECT_REFUSED(SUNGpuIntegrator_SetScalarTolerances(g, bad, 1e-3), "Tolerances");
    EXPECT_REFUSED(SUNGpuIntegrator_SetScalarTolerances(g, 1e-3, bad), "Tolerances");
    EXPECT_REFUSED(SUNGpuIntegrator_SetTolerances(g, 1e-3, Values{1, bad}.data()), "Tolerances");
    EXPECT_REFUSED(SUNGpuIntegrator_SetStepLimits(g, bad, 0), "StepLimits");
  }
  EXPECT_REFUSED(SUNGpuIntegrator_SetScalarTolerances(g, 0, 0), "Tolerances");
  EXPECT_REFUSED(SUNGpuIntegrator_SetTolerances(g, 1e-3, nullptr), "NULL");
  EXPECT_REFUSED(SUNGpuIntegrator_SetErrorNorm(g, Integers{0, 0}.data()), "ErrorNorm");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStepLimits(g, 0, kNan), "StepLimits");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStepLimits(g, 0, -1), "StepLimits");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStepLimits(g, 2, 1), "StepLimits");
  EXPECT_REFUSED(SUNGpuIntegrator_SetMaxSteps(g, -1), "MaxSteps");
  EXPECT_REFUSED(SUNGpuIntegrator_SetJacobianReuse(g, -1, 10), "JacobianReuse");
  EXPECT_REFUSED(SUNGpuIntegrator_SetJacobianReuse(g, 10, kNan), "JacobianReuse");

  const Indices rowptr{0, 1, 2}, colind{0, 1};
  const Values ones{1, 1};
  EXPECT_REFUSED(SUNGpuIntegrator_SetMassMatrix(g, rowptr.data(), colind.data(), nullptr),
                 "MassMatrix");
  EXPECT_REFUSED(SUNGpuIntegrator_SetMassMatrix(g, nullptr, colind.data(), ones.data()),
                 "MassMatrix");
  EXPECT_REFUSED(
      SUNGpuIntegrator_SetMassMatrix(g, rowptr.data(), Indices{0, 2}.data(), ones.data()),
      "MassMatrix");
  EXPECT_REFUSED(
      SUNGpuIntegrator_SetMassMatrix(g, rowptr.data(), colind.data(), Values{1, kNan}.data()),
      "MassMatrix");

  for (const Values& times : {Values{1, 0}, Values{0, kNan}, Values{kNan, 0}}) {
    EXPECT_REFUSED(SUNGpuIntegrator_SetOutputTimes(g, 2, times.data()), "OutputTimes");
    EXPECT_REFUSED(SUNGpuIntegrator_SetStops(g, 2, times.data(), nullptr), "Stops");
  }
  EXPECT_REFUSED(SUNGpuIntegrator_SetOutputTimes(g, -1, ones.data()), "OutputTimes");
  EXPECT_REFUSED(SUNGpuIntegrator_SetOutputTimes(g, 1, nullptr), "NULL");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStops(g, 2, ones.data(), nullptr), "Stops");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStops(g, -1, ones.data(), nullptr), "Stops");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStops(g, 1, nullptr, nullptr), "NULL");
  EXPECT_REFUSED(SUNGpuIntegrator_SetStops(g, 1, ones.data(), Values{0, kNan}.data()), "Stops");

  const SUNGpuEvent event{0, SUNTRUE}, sideways{2, SUNTRUE};
  EXPECT_REFUSED(SUNGpuIntegrator_SetEvents(g, -1, &event, never_called, 1), "Events");
  EXPECT_REFUSED(SUNGpuIntegrator_SetEvents(g, 1, nullptr, never_called, 1), "NULL");
  EXPECT_REFUSED(SUNGpuIntegrator_SetEvents(g, 1, &event, nullptr, 1), "NULL");
  EXPECT_REFUSED(SUNGpuIntegrator_SetEvents(g, 1, &event, never_called, 0), "Events");
  EXPECT_REFUSED(SUNGpuIntegrator_SetEvents(g, 1, &sideways, never_called, 1), "direction");

  if (!on_device())
    EXPECT_REFUSED(SUNGpuIntegrator_SetArrayMemory(g, SUNMEMTYPE_DEVICE), "ArrayMemory");
  EXPECT_REFUSED(SUNGpuIntegrator_GetStatistics(g, nullptr), "NULL");
  EXPECT_REFUSED(SUNGpuIntegrator_GetPattern(g, nullptr, nullptr), "NULL");
  EXPECT_TRUE(same_bits(integration.advance({{1, 1}}, 0, 1), before));
}

TEST(ArgumentsOnTheCpu, EveryFunctionRefusesANullIntegrator) {
  SUNGpuIntegrator g = nullptr;
  SUNGpuStatistics statistics;
  const sunindextype* indices = nullptr;
  double value = 1;
  const Integers codes{SUNGpuIntegrator_Advance(g, 1, &value, 0, 1, nullptr),
                       SUNGpuIntegrator_SetMethod(g, SUNGPU_BDF),
                       SUNGpuIntegrator_SetTolerances(g, 1, &value),
                       SUNGpuIntegrator_SetScalarTolerances(g, 1, 1),
                       SUNGpuIntegrator_SetErrorNorm(g, nullptr),
                       SUNGpuIntegrator_SetNonNegative(g, nullptr),
                       SUNGpuIntegrator_SetStepLimits(g, 0, 0),
                       SUNGpuIntegrator_SetMaxSteps(g, 1),
                       SUNGpuIntegrator_SetAutonomous(g, SUNTRUE),
                       SUNGpuIntegrator_SetJacobianReuse(g, 1, 2),
                       SUNGpuIntegrator_SetPrecision(g, SUNGPUCHOL_DOUBLE),
                       SUNGpuIntegrator_SetUserData(g, nullptr),
                       SUNGpuIntegrator_SetMassMatrix(g, nullptr, nullptr, nullptr),
                       SUNGpuIntegrator_SetOutputTimes(g, 0, nullptr),
                       SUNGpuIntegrator_SetStops(g, 0, nullptr, nullptr),
                       SUNGpuIntegrator_SetEvents(g, 0, nullptr, nullptr, 1),
                       SUNGpuIntegrator_SetArrayMemory(g, SUNMEMTYPE_HOST),
                       SUNGpuIntegrator_SetLayout(g, SUNGPUSPARSE_BLOCK_MAJOR),
                       SUNGpuIntegrator_SetStream(g, nullptr),
                       SUNGpuIntegrator_SetMemoryHelper(g, nullptr),
                       SUNGpuIntegrator_SetMemoryLimit(g, 0),
                       SUNGpuIntegrator_SetProgress(g, nullptr, nullptr),
                       SUNGpuIntegrator_GetStatistics(g, &statistics),
                       SUNGpuIntegrator_GetPattern(g, &indices, &indices)};
  EXPECT_THAT(codes, testing::Each(testing::Lt(0)));
  SUNGpuIntegrator_Free(&g);
  SUNGpuIntegrator_Free(nullptr);
}

}  // namespace
}  // namespace tests

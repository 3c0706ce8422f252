// Systems of every size that has a linear kernel of its own, with a known solution.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

class Sizes : public IntegratorTest {
 protected:
  // Wrong factors would not spoil BDF's result, but only make its steps tiny. So the steps are
  // bounded too. The last cell is run again alone, and must give the same bits.
  static Outcome expect_solution(Integration& integration, int n, const Values& parameters) {
    SCOPED_TRACE(testing::Message() << n << " unknowns");
    integration.set_tolerances(1e-5, 1e-8);
    check(SUNGpuIntegrator_SetMaxSteps(integration.get(), 100));
    Outcome outcome = integration.advance(cells_from(network_solution(n, 0), parameters), 0, 0.5);
    EXPECT_TRUE(all_done(outcome));
    EXPECT_LT(largest_error(outcome.y, repeated(network_solution(n, 0.5), parameters.size())),
              1e-4);
    EXPECT_TRUE(
        same_bits(integration.advance({network_solution(n, 0), {parameters.back()}}, 0, 0.5),
                  outcome.of({static_cast<int>(parameters.size()) - 1})));
    return outcome;
  }

  static Values stiffnesses(int n) { return spread(on_device() ? 70 : n < 50 ? 9 : 2, 1e5, 10); }

  static void expect_solution_by_both_families(int n, int couplings) {
    const Model model = network(n, couplings);
    Integration integration(with(SUNGPU_BDF), model);
    expect_solution(integration, n, stiffnesses(n));
    check(SUNGpuIntegrator_SetMethod(integration.get(), SUNGPU_RODAS5P));
    expect_solution(integration, n, stiffnesses(n));
  }
};
ON_BOTH_BACKENDS(Sizes);

TEST_P(Sizes, Small) {
  for (const int n : {1, 3, 7, 11, 16, 22, 32, 33}) expect_solution_by_both_families(n, 4);
}

TEST_P(Sizes, Medium) {
  for (const int n : {54, 100, 200, 600}) expect_solution_by_both_families(n, 4);
}

// The GPU has other kernels for a long list than for a short one.
TEST_P(Sizes, MediumInALargeBatch) {
  for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS4}) {
    Integration integration(with(method), network(54, 4));
    expect_solution(integration, 54, spread(on_device() ? 6000 : 70, 1e5, 10));
  }
}

TEST_P(Sizes, Large) { expect_solution_by_both_families(2100, 2); }

TEST_P(Sizes, Dense) {
  for (const int n : {40, 300}) expect_solution_by_both_families(n, n - 1);
}

TEST_P(Sizes, WithDifferences) {
  for (const int n : {1, 11, 33, 200}) {
    for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS4}) {
      Integration integration(with(method), network(n, 4), Jacobian::differences);
      const Outcome outcome = expect_solution(integration, n, stiffnesses(n));
      EXPECT_LE(outcome.statistics.colours, std::min(n, 30));
      EXPECT_EQ(outcome.statistics.added_entries, 0);
    }
  }
}

TEST_P(Sizes, InSinglePrecision) {
  for (const int n : {3, 16, 33, 54, 200}) {
    Integration integration(with(SUNGPU_BDF), network(n, 4));
    check(SUNGpuIntegrator_SetPrecision(integration.get(), SUNGPUCHOL_SINGLE));
    expect_solution(integration, n, stiffnesses(n));
    check(SUNGpuIntegrator_SetMethod(integration.get(), SUNGPU_RODAS4));
    EXPECT_EQ(expect_solution(integration, n, {100}).statistics.single_precision, 0);
  }
}

// No fixed order of the rows suits both the angle 0 and the right angle.
TEST_P(Sizes, DaesThatNeedRowExchanges) {
  for (const int n : {2, 11, 54, 160, 161, 300}) {
    for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS5P}) {
      SCOPED_TRACE(name_of(method));
      Integration integration(with(method), rotated_network(n, 4));
      EXPECT_GT(expect_solution(integration, n, {0, M_PI_2, 1, M_PI_2}).statistics.repairs, 0);
    }
  }
}

TEST_P(Sizes, EveryCellOfALargeBatchNeedsRowExchanges) {
  Integration integration(with(SUNGPU_BDF), rotated_network(7, 2));
  Values angles(on_device() ? 20'000 : 200, M_PI_2);
  angles[0] = 0;
  expect_solution(integration, 7, angles);
}

}  // namespace
}  // namespace tests

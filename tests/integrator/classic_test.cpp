// The classic stiff problems, beside CVODE and IDA at the same tolerances.
#include "integrator/harness/oracle.hpp"
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

class Classic : public IntegratorTest {
 protected:
  // IDA fails on the amplifier at tight tolerances. Either run is checked against published values.
  static Values tight_run(const Problem& problem, double rtol) {
    if (problem.start_slope.empty()) return run_oracle(problem, rtol, problem.atol(rtol)).outputs;
    Integration integration({SUNMEMTYPE_HOST, SUNGPU_RODAS5P}, problem.model);
    integration.set_tolerances(rtol, problem.atol(rtol));
    integration.set_output_times(problem.times);
    return integration.advance({problem.start}, 0, problem.times.back()).outputs;
  }

  // Where SUNDIALS fails, this is its error at a neighbouring tolerance, in units of that one.
  static double error_of_sundials(const Problem& problem, const Values& reference, double wanted,
                                  Jacobian jacobian) {
    for (const double rtol : {wanted, wanted * 10, wanted / 10}) {
      const double atol = problem.atol(rtol);
      const Values outputs =
          run_oracle(problem, rtol, atol, 0, jacobian == Jacobian::differences).outputs;
      if (!outputs.empty()) return largest_error(outputs, reference, atol / rtol) / rtol;
    }
    return 1;
  }

  // Errors are the largest over the problem's times, in units of the tolerances. If `early_times`
  // is set, only BDF with the analytic Jacobian is judged at the later ones.
  static void expect_accuracy_of_sundials(const Problem& problem, const Values& tolerances,
                                          double tight, std::size_t early_times = 0) {
    const Values reference = tight_run(problem, tight);
    ASSERT_FALSE(reference.empty());
    ASSERT_LT(largest_error({reference.end() - problem.model.n(), reference.end()},
                            problem.published, problem.atol(tight) / tight),
              1e3 * tight);
    double worst = 0;
    for (const double rtol : tolerances) {
      for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::differences}) {
        const double atol = problem.atol(rtol);
        const double oracle_error = rtol * error_of_sundials(problem, reference, rtol, jacobian);
        for (const SUNGpuMethod method : kMethods) {
          SCOPED_TRACE(testing::Message()
                       << name_of(method) << ", rtol " << rtol << ", " << name_of(jacobian));
          Integration integration(with(method), problem.model, jacobian);
          integration.set_tolerances(rtol, atol);
          integration.set_output_times(problem.times);
          const Outcome outcome = integration.advance({problem.start}, 0, problem.times.back());
          EXPECT_TRUE(all_done(outcome));
          const bool is_exact = method == SUNGPU_BDF && jacobian == Jacobian::analytic;
          const auto early = [&](Values states) {
            if (!is_exact && early_times > 0) states.resize(early_times * problem.start.size());
            return states;
          };
          const double ratio =
              largest_error(early(outcome.outputs), early(reference), atol / rtol) / oracle_error;
          EXPECT_LE(ratio, 10);
          worst = std::max(worst, ratio);
        }
      }
    }
    RecordProperty("worst_error_over_sundials", std::to_string(worst));
  }

  static void sweep_tolerances(const Problem& problem, double tight, std::size_t early_times = 0) {
    expect_accuracy_of_sundials(problem, {1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10}, tight,
                                early_times);
  }
};
ON_BOTH_BACKENDS(Classic);

TEST_P(Classic, Robertson) { expect_accuracy_of_sundials(robertson(), {1e-3, 1e-6}, 1e-11); }
TEST_P(Classic, VanDerPol) { expect_accuracy_of_sundials(van_der_pol(), {1e-3, 1e-5}, 1e-11); }
TEST_P(Classic, Pollution) { expect_accuracy_of_sundials(pollution(), {1e-3, 1e-7}, 1e-11); }
TEST_P(Classic, Amplifier) { expect_accuracy_of_sundials(transistor_amplifier(), {1e-3}, 1e-7); }

TEST_P(Classic, HugeRobertson) { sweep_tolerances(robertson(), 1e-13); }
TEST_P(Classic, HugeVanDerPol) { sweep_tolerances(van_der_pol(), 1e-13); }
TEST_P(Classic, HugePollution) { sweep_tolerances(pollution(), 1e-13); }
TEST_P(Classic, HugeAmplifier) { sweep_tolerances(transistor_amplifier(), 1e-13); }

// From t = 1e9 on, the solution of E5 is what the rounding of the Jacobian has left of a linear
// invariant. Only Newton's iteration with an accurate Jacobian corrects that; see the guide.
constexpr std::size_t kEarlyTimesOfE5 = 4;
TEST_P(Classic, E5) { expect_accuracy_of_sundials(e5(), {1e-3, 1e-5}, 1e-11, kEarlyTimesOfE5); }
TEST_P(Classic, HugeE5) { sweep_tolerances(e5(), 1e-13, kEarlyTimesOfE5); }

TEST_P(Classic, BdfNeedsAboutTheEvaluationsOfCvode) {
  for (const Problem& problem : {robertson(), van_der_pol(), e5(), pollution()}) {
    Integration integration(with(SUNGPU_BDF), problem.model);
    integration.set_tolerances(1e-6, problem.atol(1e-6));
    const Outcome outcome = integration.advance({problem.start}, 0, problem.times.back());
    EXPECT_TRUE(all_done(outcome));
    EXPECT_LE(outcome.evaluations[0],
              run_oracle(problem, 1e-6, problem.atol(1e-6)).evaluations * 13 / 10)
        << problem.model.n() << " unknowns";
  }
}

}  // namespace
}  // namespace tests

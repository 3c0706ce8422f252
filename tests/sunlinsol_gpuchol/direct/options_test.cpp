// SUNLinSolSetOptions. With a SUNDIALS that lacks it, the operation behind it is called directly.
#include "direct/options.hpp"

#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/solver_test.hpp"

namespace tests {
namespace {

int set_options(SUNLinearSolver S, const char* id, std::vector<std::string> words) {
  words.insert(words.begin(), "program");
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) argv[k] = words[k].data();
#if SUNGPU_HAVE_SET_OPTIONS
  return SUNLinSolSetOptions(S, id, nullptr, static_cast<int>(words.size()), argv.data());
#else
  return sungpu::set_options(S, id, nullptr, static_cast<int>(words.size()), argv.data());
#endif
}

class Options : public SolverTest {};

TEST_P(Options, DoWhatTheSettersDo) {
  const System system = grid_system(9, 3, 3, 1);
  const Factored expected = prepare(system, SUNGPUCHOL_LU);
  support::check(SUNLinSol_GpuChol_SetPrecision(expected.S.get(), SUNGPUCHOL_SINGLE));
  support::check(SUNLinSol_GpuChol_SetRefinementSteps(expected.S.get(), 2));
  ASSERT_EQ(expected.setup(), 0);

  const Factored f = prepare(system);
  ASSERT_EQ(set_options(f.S.get(), "ls",
                        {"--verbose", "ls.method", "LU", "ls.precision", "single", "ls.zero_guess",
                         "1", "mass.method", "ldlt", "ls.refinement_steps", "2"}),
            0);
  ASSERT_EQ(f.setup(), 0);
  EXPECT_EQ(f.method_used(), SUNGPUCHOL_LU);
  EXPECT_EQ(f.solver_bytes(), expected.solver_bytes());
  const std::vector<double> b = random_vector(system.length());
  EXPECT_EQ(solve(f, b), solve(expected, b));

  for (const auto& [name, method] : {std::pair("ldlt", SUNGPUCHOL_LDLT),
                                     {"cholesky", SUNGPUCHOL_CHOLESKY},
                                     {"lu", SUNGPUCHOL_LU},
                                     {"auto", SUNGPUCHOL_CHOLESKY}}) {
    ASSERT_EQ(set_options(f.S.get(), nullptr,
                          {"sunlinearsolver.max_restarts", "3", "sunlinearsolver.method", name}),
              0);
    ASSERT_EQ(f.setup(), 0);
    EXPECT_EQ(f.method_used(), method);
  }
}

TEST_P(Options, AShortRunTakesTheQuickerOrderOnTheCpuAndIsStillRight) {
  const auto entries = [&](int blocks, const char* setups) {
    const System system = grid_system(blocks, 12, 12, 12);
    const Factored f = prepare(system);
    support::check(set_options(f.S.get(), "ls", {"ls.expected_setups", setups}));
    EXPECT_EQ(f.setup(), 0);
    expect_solves_like_klu(f, system);
    std::size_t count = 0;
    support::check(SUNLinSol_GpuChol_GetFactorEntries(f.S.get(), &count));
    return count;
  };
  const std::size_t usual = entries(1, "0");
  if (on_device()) {
    EXPECT_EQ(entries(1, "1"), usual);
  } else {
    EXPECT_GT(entries(1, "1"), usual);
  }
  EXPECT_EQ(entries(1, "500"), usual);
  EXPECT_EQ(entries(2, "2147483647"), usual);
}

TEST_P(Options, AMistakeIsNamed) {
  const Factored f = prepare(random_system(1, 3));
  SUNLinearSolver S = f.S.get();
  EXPECT_REFUSED(set_options(S, "ls", {"ls.method", "qr"}), "auto, cholesky, ldlt, lu; not \"qr\"");
  EXPECT_REFUSED(set_options(S, "ls", {"ls.precision"}), "ls.precision needs a value");
  EXPECT_REFUSED(set_options(S, "ls", {"ls.methods", "lu"}), "ls.methods is no option");
  EXPECT_REFUSED(set_options(S, "ls", {"ls.refinement_steps", "2x"}), "takes a whole number");
  EXPECT_REFUSED(set_options(S, "ls", {"ls.refinement_steps", "11"}), "from 0 to 10, not 11");
  EXPECT_REFUSED(set_options(S, "ls", {"ls.expected_setups", "-1"}), "0 or more, not -1");
  EXPECT_REFUSED(sungpu::set_options(S, "ls", "options.txt", 0, nullptr), "from a file");
}

TEST_P(Options, ReachAWrappedKrylovSolver) {
  if (!SUNGPU_HAVE_SET_OPTIONS) GTEST_SKIP() << "this SUNDIALS has no SUNLinSolSetOptions";
  SUNLinearSolver gmres = SUNLinSol_SPGMR(vector({1, 2}).get(), SUN_PREC_NONE, 0, context());
  const support::LinearSolver S = support::krylov_solver(own(gmres, "GMRES"), nullptr);
  ASSERT_EQ(set_options(S.get(), "ls", {"ls.max_restarts", "7"}), 0);
  EXPECT_EQ(static_cast<SUNLinearSolverContent_SPGMR>(gmres->content)->max_restarts, 7);
}

ON_BOTH_BACKENDS(Options);

}  // namespace
}  // namespace tests

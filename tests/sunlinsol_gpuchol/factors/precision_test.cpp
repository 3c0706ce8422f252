// Tests single-precision factors and the shifted Setup with every kind of kernel.
#include <algorithm>
#include <array>
#include <cmath>

#include "common/head_and_tail.hpp"
#include "common/solver_test.hpp"

namespace tests {
namespace {

using support::check;
using testing::EndsWith;
using testing::Not;

System times(double factor, System system) {
  for (double& value : system.values) value *= factor;
  return system;
}

class Precision : public SolverTest {
 protected:
  static void ask_for(const Factored& f, SUNGpuCholPrecision precision) {
    check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), precision));
  }
  static bool is_single(const Factored& f) {
    return get(SUNLinSol_GpuChol_GetPrecisionUsed, f.S.get()) == SUNGPUCHOL_SINGLE;
  }
  static int setup_shifted(const Factored& f, double shift, double scale) {
    return SUNLinSol_GpuChol_SetupShifted(f.S.get(), f.A.get(), shift, scale);
  }

  // Sets the layout of the solver's vectors. The test's own vectors stay block after block, and
  // laid_out() and solution() convert them.
  void use_layout(const Factored& f, bool unknown_major) {
    blocks_ = unknown_major ? SUNMatrix_GpuSparse_NumBlocks(f.A.get()) : 1;
    check(SUNMatrix_GpuSparse_SetVectorLayout(
        f.A.get(), unknown_major ? SUNGPUSPARSE_UNKNOWN_MAJOR : SUNGPUSPARSE_BLOCK_MAJOR));
  }
  std::vector<double> laid_out(const std::vector<double>& values) const {
    return transposed(values, blocks_);
  }
  std::vector<double> solution(const Factored& f, const std::vector<double>& b,
                               int code = 0) const {
    return transposed(solve(f, laid_out(b), code), b.size() / blocks_);
  }

  void expect_many_like_one(const Factored& f, const std::vector<double>& b) const {
    const support::Vector in_place = vector(b), input = vector(b), output = poisoned(b.size());
    std::array from{in_place.get(), input.get()}, to{in_place.get(), output.get()};
    check(SUNLinSol_GpuChol_SolveMany(f.S.get(), 2, to.data(), from.data()));
    for (N_Vector x : to) EXPECT_EQ(values_of(x), solve(f, b));
  }

  // Takes one solver from double to single precision and back, on the matrix 2 n I - 3/4 J.
  void check_both_precisions(const System& dominant, bool has_single, bool unknown_major) {
    const System J = times(-1, dominant);
    const double shift = 2.0 * J.n, scale = -0.75, implicit = -1;
    const std::vector<double> b = random_vector(J.length());
    const std::vector<double> expected =
        times(scale, J).solve_with_klu(b, shift + scale * implicit);

    const Factored f = prepare(times(-1, J));
    use_layout(f, unknown_major);
    check(SUNMatScaleAddI(1, f.A.get()));

    // This leaves J - I, with an implicit diagonal where the pattern stores none.
    check(SUNMatScaleAdd(-2, f.A.get(), f.A.get()));
    const std::vector<double> product = multiply(f.A.get(), b);
    const auto error = [&](SUNGpuCholPrecision precision, int refinement_steps) {
      ask_for(f, precision);
      check(SUNLinSol_GpuChol_SetRefinementSteps(f.S.get(), refinement_steps));
      check(setup_shifted(f, shift, scale));
      EXPECT_EQ(f.repaired(), 0);
      expect_many_like_one(f, b);
      return relative_error(solution(f, b), expected);
    };

    EXPECT_LE(error(SUNGPUCHOL_DOUBLE, 0), 1e-13);
    EXPECT_FALSE(is_single(f));
    const std::size_t bytes = f.solver_bytes();
    const double rough = error(SUNGPUCHOL_SINGLE, 0);
    EXPECT_TRUE(is_single(f) || !has_single) << f.kernel();
    EXPECT_LE(rough, is_single(f) ? 5e-7 : 1e-13);
    EXPECT_EQ(rough > 1e-12, is_single(f));
    EXPECT_LE(error(SUNGPUCHOL_SINGLE, 2), 1e-13);
    EXPECT_LE(error(SUNGPUCHOL_DOUBLE, 0), 1e-13);
    EXPECT_LE(f.solver_bytes(), bytes);
    EXPECT_EQ(multiply(f.A.get(), b), product);
  }

 private:
  std::size_t blocks_ = 1;
};

TEST_P(Precision, AShiftedSetupMatchesKluInBoth) {
  using Format = System::Format;
  std::vector<System> general;
  for (const int n : {2, 3, 8, 11, 16, 22, 32, 33, 54, 64, 65, 100, 128}) {
    general.push_back(
        random_system(n <= 65 ? 37 : 5, n, {1, n % 2 == 0 ? Format::dense : Format::csr}));
  }
  for (const auto& [blocks, n, tail] : {std::array{70, 22, 12},
                                        {1, 54, 30},
                                        {2, 64, 8},
                                        {35, 101, 33},
                                        {33, 159, 48},
                                        {17, 300, 70},
                                        {18, 700, 72}}) {
    general.push_back(head_and_tail(blocks, n, tail));
  }
  for (const int n : {5, 30, 60, 90}) {
    general.push_back(random_system(33, n, {n < 64 ? 0.3 : 0.05, Format::csc, false, true, true}));
  }
  const std::vector<System> others{random_system(33, 12, {0.5, Format::csr, true, true, true}),
                                   random_system(3, 50, {0.2, Format::csr, true}),
                                   random_system(2, 260, {0.9}), grid_system(33, 12, 12, 1),
                                   grid_system(1, 12, 12, 12)};

  bool unknown_major = false;
  const auto run = [&](const System& system, bool has_single) {
    unknown_major = !unknown_major;
    SCOPED_TRACE(testing::Message() << system.blocks << " blocks of " << system.n << ", nnz "
                                    << system.nnz() << ", unknown-major " << unknown_major);
    check_both_precisions(system, has_single, unknown_major);
  };
  for (const System& system : general) {
    const bool sparse = system.nnz() < std::size_t{20} * system.n;
    const bool like_chemistry = system.n >= 22 && (system.n <= 64 || sparse);
    run(system, on_device() ? like_chemistry : system.blocks > 2);
  }
  for (const System& system : others) run(system, !on_device() && system.blocks > 2);
}

// The blocks are W^-1 A W, whose entries span 2^-160 to 2^160.
TEST_P(Precision, WeightsMakeBlocksFitAndTheRestAreRepaired) {
  enum Block { kBadWeights = 3, kTiny = 8, kHuge = 9, kPoisoned = 336, kBlocks };
  for (const auto& sizes : {std::pair(22, 20), {54, 46}, {101, 33}, {200, 40}}) {
    const int n = sizes.first, tail = sizes.second;
    SCOPED_TRACE(n);
    const System plain = head_and_tail(kBlocks, n, tail);
    std::vector<double> b = random_vector(plain.length()), w = random_vector(plain.length(), 2);
    const std::vector<double> expected = plain.solve_with_klu(b);
    for (double& weight : w) weight = weight < 0.5 ? 0x1p-80 : 0x1p80;
    System system = plain;
    for (std::size_t block = 0, first = 0; block < kBlocks; ++block, first += n) {
      const double size = block == kTiny ? 1e-15 : block == kHuge ? 1e25 : 1;
      system.for_each_slot([&](int i, int j, std::size_t k) {
        system.values[block * system.nnz() + k] *= size * w[first + j] / w[first + i];
      });
      for (std::size_t k = first; k < first + n; ++k) b[k] *= size / w[k];
    }
    system.block(kPoisoned)[1] = NAN;

    std::vector<double> given = w;
    const std::array bad{0.0, -1.0, 1e-320, 1e300, HUGE_VAL, std::nan("")};
    for (int i = 0; i < n; ++i) given[kBadWeights * n + i] = bad[i % bad.size()];

    const Factored f = prepare(system);
    use_layout(f, tail % 20 == 0);
    ask_for(f, SUNGPUCHOL_SINGLE);
    check(SUNLinSol_GpuChol_SetInNewtonIteration(f.S.get(), SUNTRUE));
    const auto check_with = [&](N_Vector weights, int repaired) {
      check(SUNLinSolSetScalingVectors(f.S.get(), nullptr, weights));
      EXPECT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
      EXPECT_EQ(f.status()[kPoisoned], -1);
      EXPECT_EQ(f.failed(), 1);
      EXPECT_EQ(f.repaired(), repaired);
      EXPECT_EQ(is_single(f), weights != nullptr);
      EXPECT_THAT(f.kernel(), Not(EndsWith("exchanged")));
      check(SUNLinSolSetScalingVectors(f.S.get(), nullptr, nullptr));

      // Solve must use the units that Setup stored, and not the current weights.
      if (weights != nullptr) N_VConst(7, weights);

      std::vector<double> x = solution(f, b, SUNLS_LUFACT_FAIL);
      for (std::size_t k = 0; k < x.size(); ++k) {
        x[k] = k / n != kPoisoned ? x[k] * w[k] : std::isnan(x[k]) ? expected[k] : NAN;
      }
      EXPECT_LE(relative_error(x, expected), is_single(f) ? 5e-7 : 1e-13);
    };
    check_with(vector(laid_out(given)).get(), 3);
    check_with(nullptr, 0);
    check_with(support::make_host_vector(laid_out(given), context()).get(), 3);
  }
}

// An integrator may destroy its vector of weights before the next Setup, as this test does.
TEST_P(Precision, WeightsOutliveTheirVector) {
  System system = random_system(40, 22, {1});
  std::vector<double> weights(system.length(), 1);
  for (int block = 0; block < system.blocks; ++block) {
    weights[std::size_t{1} * block * system.n] = 0x1p-100;
    system.for_each_slot([&](int i, int j, std::size_t k) {
      system.block(block)[k] *= (i == 0 ? 0x1p100 : 1) / (j == 0 ? 0x1p100 : 1);
    });
  }
  const std::vector<double> b = random_vector(system.length());

  enum Reader { kInitialize, kSetup, kSolve };
  for (const Reader reader : {kInitialize, kSetup, kSolve}) {
    SCOPED_TRACE(reader);
    const Factored f = prepare(system);
    ask_for(f, SUNGPUCHOL_SINGLE);
    check(f.setup());
    EXPECT_FALSE(is_single(f));

    support::Vector given = vector(weights);
    check(SUNLinSolSetScalingVectors(f.S.get(), given.get(), nullptr));
    if (reader == kInitialize) check(SUNLinSolInitialize(f.S.get()));
    if (reader == kSetup) check(f.setup());
    if (reader == kSolve) solve(f, b);
    N_VConst(1, given.get());
    given.reset();
    check(f.setup());
    EXPECT_TRUE(is_single(f));
    EXPECT_EQ(f.repaired(), 0);
  }
}

// In the chosen blocks, 2 I - J / 2 has two zeros on its diagonal, and large entries that couple
// those two unknowns.
TEST_P(Precision, ShiftedBlocksAreRepairedOrExchanged) {
  for (const auto& [blocks, n, chosen] :
       {std::array{20, 4, 3}, {20, 40, 3}, {4, 170, 1}, {20, 6, 20}, {20, 70, 20}}) {
    System J = times(-1, random_system(blocks, n, {1}));
    for (int b = 0; b < chosen; ++b) {
      J.block(b)[0] = J.block(b)[n + 1] = 4;
      J.block(b)[1] = J.block(b)[n] = 3 * n + b;
    }
    const std::vector<double> b = random_vector(J.length());
    const std::vector<double> expected = times(-0.5, J).solve_with_klu(b, 2);
    for (const auto precision : {SUNGPUCHOL_DOUBLE, SUNGPUCHOL_SINGLE}) {
      SCOPED_TRACE(testing::Message() << n << " unknowns, precision " << precision);
      const Factored f = prepare(J);
      ask_for(f, precision);
      for (int setups = 0; setups < 2; ++setups) {
        check(setup_shifted(f, 2, -0.5));
        EXPECT_EQ(f.repaired(), chosen % blocks);
        EXPECT_EQ(testing::Value(f.kernel(), EndsWith("exchanged")), chosen == blocks);
        EXPECT_LE(relative_error(solution(f, b), expected), is_single(f) ? 5e-7 : 1e-12);
      }
    }
  }
}

TEST_P(Precision, BadInputIsNamedAndStaleWeightsAreNeverRead) {
  const Factored f = prepare(full_system(1, 2, {2, 1, 1, 2}), SUNGPUCHOL_CHOLESKY);
  SUNLinearSolver S = f.S.get();
  SUNGpuCholPrecision used{};
  EXPECT_REFUSED(SUNLinSol_GpuChol_GetPrecisionUsed(S, &used), "there are no factors");
  EXPECT_REFUSED(SUNLinSol_GpuChol_SetupShifted(nullptr, f.A.get(), 1, 1), "solver is NULL");
  EXPECT_REFUSED(setup_shifted(f, 1, NAN), "must be finite");
  EXPECT_EQ(setup_shifted(f, 1, -1), SUNLS_LUFACT_FAIL);
  EXPECT_EQ(SUNLinSolLastFlag(S), SUNLS_LUFACT_FAIL);
  EXPECT_EQ(setup_shifted(f, 1, 1e308), SUNLS_LUFACT_FAIL);
  EXPECT_THAT(f.status(), ElementsAre(-1));

  // This vector has the wrong length, so any call that reads it fails.
  const support::Vector wrong = vector({1, 1, 1});
  const auto hand_over = [&] { check(SUNLinSolSetScalingVectors(S, wrong.get(), wrong.get())); };
  hand_over();
  EXPECT_EQ(f.setup(), 0);
  hand_over();
  solve(f, {3, 3});
  ask_for(f, SUNGPUCHOL_SINGLE);
  EXPECT_EQ(f.setup(), 0);
  hand_over();
  EXPECT_REFUSED(f.setup(), "the scaling vector has length 3");
  EXPECT_EQ(f.setup(), 0);

  // Cholesky has no repair, but a block outside a float's range is still positive definite. The
  // solver must therefore fall back to double precision.
  check(setup_shifted(f, 0, 0x1p-200));
  EXPECT_FALSE(is_single(f));
  EXPECT_LE(relative_error(solve(f, {3, 3}), {0x1p200, 0x1p200}), 1e-15);
}

ON_BOTH_BACKENDS(Precision);

}  // namespace
}  // namespace tests

// Difference-quotient Jacobians, probing and the checker, against derivatives worked out by hand.
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>
#include <sunlinsol/sunlinsol_gpuchol_ida.h>

#include <algorithm>
#include <array>
#include <set>

#include "common/chain.hpp"
#include "jacobian/colouring.hpp"
#include "sundials/differences.hpp"

namespace tests {
namespace {

using support::check;
using Values = Chain::Values;

// NOLINTNEXTLINE(misc-redundant-expression): the tests rely on the two packages agreeing
static_assert(CV_LINIT_FAIL == IDA_LINIT_FAIL && CV_LSETUP_FAIL == IDA_LSETUP_FAIL);

Values values_in(SUNMatrix A) {
  Values values(std::size_t{1} * SUNMatrix_GpuSparse_NumBlocks(A) *
                SUNMatrix_GpuSparse_BlockNNZ(A));
  check(SUNMatrix_GpuSparse_GetValues(A, values.data()));
  return values;
}

Values positive_state(std::size_t length) {
  Values y = random_vector(length);
  for (double& value : y) value = 0.1 + std::abs(value);
  return y;
}

TEST(Colouring, NoRowHasAColourTwiceAndEveryEntryIsTakenOnce) {
  for (const double density : {0.0, 0.03, 0.2, 1.0}) {
    const System system = random_system(1, 60, {density, System::Format::csr, false, true, true});
    const auto pattern =
        sungpu::Pattern::from_csr(system.n, system.pointers.data(), system.indices.data());
    const sungpu::Colouring colouring = sungpu::colour_columns(pattern);
    std::set<std::pair<int, int>> stored, taken;
    system.for_each_slot([&](int i, int j, auto) { stored.emplace(i, j); });
    for (int colour = 0; colour < colouring.colours; ++colour) {
      std::set<int> rows;
      for (int k = colouring.start[colour]; k < colouring.start[colour + 1]; ++k) {
        const int i = pattern.slot_row[colouring.slot[k]];
        const int j = pattern.slot_column[colouring.slot[k]];
        EXPECT_EQ(colouring.of_column[j], colour);
        EXPECT_TRUE(rows.insert(i).second);
        taken.emplace(i, j);
      }
    }
    EXPECT_EQ(taken, stored);
    EXPECT_EQ(colouring.slot.size(), stored.size());
  }
}

class Differences : public ChainTest {
 protected:
  support::Vector make(const Values& values) const {
    return host_vectors ? support::make_host_vector(values, context()) : vector(values);
  }

  // CVODE or IDA, for the chain from zero, with a linear solver but no Jacobian.
  void* start(bool is_dae) {
    dae = is_dae;
    f = ours(chain.tridiagonal());
    y = make(Values(chain.length()));
    slope = make(Values(chain.length()));
    if (dae) {
      Values consistent(chain.length());
      for (int b = 0; b < chain.blocks; ++b) {
        consistent[chain.at(b, Chain::kN - 1)] = chain.source / Chain::rate(b, Chain::kN - 1);
      }
      support::set_values(y.get(), consistent);
      support::set_values(slope.get(), chain.slopes(consistent));
      owner = Integrator(IDACreate(context()), [](void* memory) { IDAFree(&memory); });
      check(IDAInit(owner.get(), Chain::residual, 0, y.get(), slope.get()));
      check(IDASStolerances(owner.get(), 1e-7, 1e-8));
      check(IDASetUserData(owner.get(), &chain));
      check(IDASetLinearSolver(owner.get(), f.S.get(), f.A.get()));
    } else {
      owner = Integrator(CVodeCreate(CV_BDF, context()), [](void* memory) { CVodeFree(&memory); });
      check(CVodeInit(owner.get(), Chain::rates, 0, y.get()));
      check(CVodeSStolerances(owner.get(), 1e-7, 1e-8));
      check(CVodeSetUserData(owner.get(), &chain));
      check(CVodeSetLinearSolver(owner.get(), f.S.get(), f.A.get()));
    }
    return owner.get();
  }

  int attach(SUNMatrix J, N_Vector constraints = nullptr) const {
    return dae ? SUNGpuJac_AttachIDA(owner.get(), J, Chain::residual, constraints)
               : SUNGpuJac_AttachCVode(owner.get(), J, Chain::rates, constraints);
  }

  int advance(double end = 0.01) {
    double time = 0;
    return dae ? IDASolve(owner.get(), end, &time, y.get(), slope.get(), IDA_NORMAL)
               : CVode(owner.get(), end, y.get(), &time, CV_NORMAL);
  }

  // Calls the callback as the integrator would, which must have taken a step. The callback knows
  // its integrator by the first scratch vector, so that is the one which the integrator last wrote
  // to.
  int evaluate(SUNMatrix J, const Values& state, double cj) {
    const Values slopes = random_vector(chain.length());
    const Values unset(chain.length(), NAN);
    const std::array v{make(state), make(slopes), make(unset), make(unset), make(unset)};
    dae ? Chain::residual(0, v[0].get(), v[1].get(), v[2].get(), &chain)
        : Chain::rates(0, v[0].get(), v[2].get(), &chain);
    const Values value = values_of(v[2].get());
    chain.evaluations = 0;
    using namespace sungpu::differences;
    const int flag =
        dae ? dae_jacobian(0, cj, v[0].get(), v[1].get(), v[2].get(), J, &chain, y.get(),
                           v[3].get(), v[4].get())
            : ode_jacobian(0, v[0].get(), v[2].get(), J, &chain, y.get(), v[3].get(), v[4].get());
    EXPECT_EQ(values_of(v[0].get()), state);
    EXPECT_EQ(values_of(v[1].get()), slopes);
    EXPECT_EQ(values_of(v[2].get()), value);
    return flag;
  }

  System exact(const Values& state, double cj) const {
    return dae ? chain.dae_matrix(state, cj) : chain.ode_matrix(state);
  }

  void expect_exact(const Values& state, double cj) const {
    EXPECT_THAT(values_in(f.A.get()),
                testing::Pointwise(testing::DoubleNear(2e-3), exact(state, cj).values));
  }

  bool dae = false, host_vectors = false;
  Factored f;
  support::Vector y, slope;
  Integrator owner;
};

TEST_P(Differences, MatchTheAnalyticJacobianAtOneEvaluationAColourAndOneTest) {
  for (const bool is_dae : {false, true}) {
    for (const auto& [blocks, unknown_major] : {std::pair(1, false), {37, true}, {300, false}}) {
      SCOPED_TRACE(testing::Message() << "DAE " << is_dae << ", " << blocks << " blocks");
      chain = {blocks, unknown_major};
      start(is_dae);
      EXPECT_EQ(advance(), CV_LINIT_FAIL);
      start(is_dae);
      ASSERT_EQ(attach(f.A.get()), 0);
      ASSERT_EQ(advance(1e-5), 0) << last_error();

      long jacobians = 0;
      long counted = 0;
      long evaluations = 0;
      sunindextype colours = 0;
      check((dae ? IDAGetNumJacEvals : CVodeGetNumJacEvals)(owner.get(), &jacobians));
      check((dae ? IDAGetNumResEvals : CVodeGetNumRhsEvals)(owner.get(), &counted));
      check(SUNGpuJac_GetCounts(f.A.get(), &colours, &evaluations));
      EXPECT_EQ(colours, 3);
      EXPECT_EQ(evaluations, 4 * jacobians);
      EXPECT_EQ(chain.evaluations, counted + evaluations);

      for (const Values& state : {Values(chain.length()), positive_state(chain.length())}) {
        for (const double cj : {0.0, 50.0}) {
          ASSERT_EQ(evaluate(f.A.get(), state, cj), 0);
          EXPECT_EQ(chain.evaluations, 4);
          expect_exact(state, cj);
        }
      }
    }
  }
}

TEST_P(Differences, ServeAStateAtRest) {
  chain.source = 0;
  start(false);
  check(attach(f.A.get()));
  ASSERT_EQ(advance(), 0);
  for (const double size : {0.0, 1e-310}) {
    ASSERT_EQ(evaluate(f.A.get(), Values(chain.length(), size), 0), 0);
    expect_exact(Values(chain.length()), 0);
  }
}

// Products with the result show any mistake in a duplicate, in padding or in the implicit diagonal.
TEST_P(Differences, FillEveryFormatFromHostVectorsToo) {
  host_vectors = true;
  System twice = chain.tridiagonal();
  twice.format = System::Format::csc;
  twice.indices.push_back(Chain::kN - 2);
  ++twice.pointers.back();
  twice.values.assign(chain.blocks * twice.nnz(), NAN);
  const std::array<sunindextype, 3> offsets{1, -1, 0};
  const std::array matrices{
      matrix(twice),
      own(SUNMatrix_GpuSparseDense(chain.blocks, Chain::kN, memory(), nullptr, nullptr, context())),
      own(SUNMatrix_GpuSparseDIA(chain.blocks, Chain::kN, 3, offsets.data(), memory(), nullptr,
                                 nullptr, context()))};
  const Values state = positive_state(chain.length());
  for (const bool is_dae : {false, true}) {
    for (const support::Matrix& J : matrices) {
      start(is_dae);
      check(attach(f.A.get()));
      ASSERT_EQ(advance(1e-5), 0) << last_error();
      check(attach(J.get()));
      ASSERT_EQ(evaluate(J.get(), state, 50), 0);
      EXPECT_LE(relative_error(multiply(J.get(), state), exact(state, 50).multiply(state)), 1e-6);
    }
  }
}

TEST_P(Differences, KeepToTheConstraints) {
  for (const bool is_dae : {false, true}) {
    for (const double constraint : {1, 2, -1, -2}) {
      SCOPED_TRACE(testing::Message() << "DAE " << is_dae << ", constraint " << constraint);
      chain = {};
      start(is_dae);
      check(attach(f.A.get()));
      ASSERT_EQ(advance(1e-5), 0);
      const bool strict = std::abs(constraint) == 2;
      const Values state(chain.length(), strict ? constraint * 1e-30 : 0);
      chain.status = [&](const Values& v) {
        const auto allowed = [&](double x) { return x * constraint > 0 || (x == 0 && !strict); };
        return std::all_of(v.begin(), v.end(), allowed) ? 0 : 1;
      };
      // Left to themselves, CVODE's increments are positive, and IDA's go with the slope.
      EXPECT_EQ(evaluate(f.A.get(), state, 50), dae || constraint < 0 ? 1 : 0);
      check(attach(f.A.get(), vector(Values(chain.length(), constraint)).get()));
      ASSERT_EQ(evaluate(f.A.get(), state, 50), 0);
      if (dae || !strict) expect_exact(state, 50);
    }
  }
}

TEST_P(Differences, PassOnAFailureOfTheFunction) {
  for (const auto& [is_dae, fused] : {std::pair(false, false), {false, true}, {true, false}}) {
    for (const int failure : {1, -1}) {
      chain = {};
      void* memory = start(is_dae);
      check(fused ? SUNLinSol_GpuChol_AttachCVodeDQ(memory, f.S.get(), f.A.get(), Chain::rates,
                                                    nullptr)
                  : attach(f.A.get()));
      int failures = 0;
      chain.status = [&](const Values&) {
        long evaluations = 0;
        check(SUNGpuJac_GetCounts(f.A.get(), nullptr, &evaluations));
        return evaluations == 2 && failures++ == 0 ? failure : 0;
      };
      EXPECT_EQ(advance(), failure > 0 ? 0 : CV_LSETUP_FAIL);
      long retries = 0;
      check((dae ? IDAGetNumStepSolveFails : CVodeGetNumStepSolveFails)(memory, &retries));
      EXPECT_GE(retries, failure > 0 ? 1 : 0);
    }
  }
}

TEST_P(Differences, RefuseWhatTheyCannotUse) {
  void* memory = start(false);
  SUNMatrix J = f.A.get();
  EXPECT_REFUSED(SUNGpuJac_GetCounts(J, nullptr, nullptr), "has no difference-quotient Jacobian");
  EXPECT_REFUSED(SUNGpuJac_AttachCVode(nullptr, J, Chain::rates, nullptr), "memory is NULL");
  EXPECT_REFUSED(SUNGpuJac_AttachCVode(memory, J, nullptr, nullptr), "the function is NULL");
  EXPECT_REFUSED(attach(nullptr), "J is NULL");
  EXPECT_REFUSED(attach(J, vector({1, 1}).get()), "constraints has length 2");
  EXPECT_REFUSED(SUNLinSol_GpuChol_AttachCVodeDQ(memory, nullptr, J, Chain::rates, nullptr),
                 "the solver is NULL");

  start(false);
  const support::Matrix other = matrix(chain.tridiagonal());
  ASSERT_EQ(attach(other.get()), 0);
  EXPECT_EQ(advance(), CV_LSETUP_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("the matrix that the linear solver was set with"));

  owner = Integrator(CVodeCreate(CV_BDF, context()), [](void* cvode) { CVodeFree(&cvode); });
  EXPECT_REFUSED(attach(other.get()), "set its linear solver first");
}

ON_BOTH_BACKENDS(Differences);

// Blocks of three, with the terms that mislead a plain difference: one that saturates within any
// fixed step, one that cancels a constant, and a clamp beside a far larger term.
struct Awkward {
  static constexpr double kHalfWay = 1e-13;

  static int rates(double /*t*/, N_Vector y, N_Vector slope, void* /*data*/) {
    const Values v = values_of(y);
    support::set_values(
        slope, {v[0] / (kHalfWay + v[0]), std::exp(v[1]) - 1, v[2] * v[2] + std::fmax(v[1], 0.0)});
    return 0;
  }

  static int jacobian(double /*t*/, N_Vector y, N_Vector /*f*/, SUNMatrix J, void* /*data*/,
                      N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
    const Values v = values_of(y);
    const Values values{kHalfWay / std::pow(kHalfWay + v[0], 2), std::exp(v[1]),
                        v[1] >= 0 ? 1.0 : 0.0, 2 * v[2]};
    return SUNMatrix_GpuSparse_SetValues(J, values.data());
  }

  static System pattern() { return {1, 3, {0, 1, 2, 4}, {0, 1, 1, 2}, Values(4)}; }
};

class Probing : public ChainTest {
 protected:
  SUNMatrix probe(const Values& state) {
    return SUNGpuJac_Probe(Chain::rates, 0, vector(state).get(), &chain, chain.blocks, Chain::kN,
                           chain.layout(), memory(), nullptr);
  }

  // SUNMatCopy succeeds only if the target's pattern holds every entry of the source.
  void expect_pattern(SUNMatrix A, const System& pattern) const {
    EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(A), pattern.nnz());
    EXPECT_EQ(SUNMatCopy(matrix(pattern).get(), A), 0) << last_error();
    EXPECT_EQ(SUNMatrix_GpuSparse_MemoryType(A), memory());
  }
};

TEST_P(Probing, FindsEntriesThatVanishAtTheGivenState) {
  for (const bool unknown_major : {false, true}) {
    chain = {33, unknown_major};
    const support::Matrix A = own(probe(Values(chain.length())));
    expect_pattern(A.get(), chain.tridiagonal());
    EXPECT_EQ(SUNMatrix_GpuSparse_VectorLayout(A.get()), chain.layout());
    EXPECT_EQ(chain.evaluations, 4 * (Chain::kN + 1));
  }
  const support::Vector y = vector({0, 0, 1000});
  expect_pattern(own(SUNGpuJac_Probe(Awkward::rates, 0, y.get(), nullptr, 1, 3,
                                     SUNGPUSPARSE_BLOCK_MAJOR, memory(), nullptr))
                     .get(),
                 Awkward::pattern());
  EXPECT_THAT(values_of(y.get()), ElementsAre(0, 0, 1000));
}

TEST_P(Probing, JoinsWhatADaesBlocksTakeFromTheStateAndFromTheSlope) {
  const auto residual = [](double, N_Vector y, N_Vector slope, N_Vector result, void*) {
    const Values v = values_of(y);
    const Values d = values_of(slope);
    support::set_values(result, {d[1], 0, 0, v[2] * v[3]});
    return 0;
  };
  const support::Vector zero = vector(Values(4));
  const support::Matrix A = own(SUNGpuJac_ProbeDAE(residual, 0, zero.get(), zero.get(), nullptr, 2,
                                                   2, SUNGPUSPARSE_BLOCK_MAJOR, memory(), nullptr));
  expect_pattern(A.get(), {2, 2, {0, 1, 3}, {1, 0, 1}, Values(6)});
}

TEST_P(Probing, SkipsAStateThatIsRefusedAndNamesWhatStopsIt) {
  const Values zeros(chain.length());
  chain.status = [](const Values& y) { return y[0] > 1e-5 ? 1 : 0; };
  expect_pattern(own(probe(zeros)).get(), chain.tridiagonal());

  const auto expect_refused = [&](const Values& state, const char* cause) {
    EXPECT_EQ(probe(state), nullptr);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  };
  chain.status = [](const Values&) { return 1; };
  expect_refused(zeros, "fails at the states near y");
  chain.status = [](const Values&) { return -7; };
  expect_refused(zeros, "the right-hand side returned -7");
  chain = {5, false, NAN};
  expect_refused(zeros, "row 0 of the right-hand side is not finite");
  expect_refused({1, 2}, "y has length 2");
  Values spoilt = zeros;
  spoilt[chain.at(3, 2)] = INFINITY;
  expect_refused(spoilt, "y is not finite in row 2 of block 3");
  chain.blocks = 0;
  expect_refused(zeros, "there cannot be 0 blocks");
}

ON_BOTH_BACKENDS(Probing);

class Checker : public ChainTest {
 protected:
  SUNGpuJacEntry worst_at(const Values& state, bool dae, const System& pattern) {
    const Factored f = ours(pattern);
    const support::Vector y = vector(state);
    SUNGpuJacEntry worst{};
    check(dae ? SUNGpuJac_CheckDAE(f.A.get(), Chain::dae_jacobian, Chain::residual, 0, 50, y.get(),
                                   vector(random_vector(state.size())).get(), &chain, &worst)
              : SUNGpuJac_Check(f.A.get(), Chain::jacobian, Chain::rates, 0, y.get(), &chain,
                                &worst));
    EXPECT_EQ(values_of(y.get()), state);
    return worst;
  }
};

TEST_P(Checker, PassesARightJacobian) {
  for (const bool dae : {false, true}) {
    for (const Values& y : {Values(chain.length()), random_vector(chain.length())}) {
      chain.evaluations = 0;
      EXPECT_LE(worst_at(y, dae, chain.tridiagonal()).error, 1e-6);
      EXPECT_EQ(chain.evaluations, 15 * Chain::kN + 1);
    }
  }
  const support::Matrix J = matrix(Awkward::pattern());
  for (const Values& y : {Values{0, 0, 1000}, {1e-13, 1e-20, 1000}, {1e-9, -1e-20, 0}, {0, 0, 0}}) {
    SUNGpuJacEntry worst{};
    check(SUNGpuJac_Check(J.get(), Awkward::jacobian, Awkward::rates, 0, vector(y).get(), nullptr,
                          &worst));
    EXPECT_LE(worst.error, 1e-6) << "at " << testing::PrintToString(y) << ", row " << worst.row;
  }
}

// The large constant spoils the short steps by rounding. The sine then looks straight to any step
// that has its point of inflection in the middle, and the phases put that point all along the step.
TEST_P(Checker, PassesARightJacobianNearAPointOfInflection) {
  constexpr double kStart = 1e-3, kFrequency = 1e5;
  const auto rates = [](double, N_Vector y, N_Vector slope, void* phase) {
    const double angle = kFrequency * (values_of(y)[0] - kStart) - *static_cast<double*>(phase);
    support::set_values(slope, {1e8 + std::sin(angle)});
    return 0;
  };
  const auto jacobian = [](double, N_Vector, N_Vector, SUNMatrix J, void* phase, auto...) {
    const double derivative = kFrequency * std::cos(*static_cast<double*>(phase));
    return SUNMatrix_GpuSparse_SetValues(J, &derivative);
  };
  const support::Matrix J = matrix({1, 1, {0, 1}, {0}, {0}});
  for (int hundredths = 0; hundredths <= 30; ++hundredths) {
    double phase = hundredths / 100.0;
    SUNGpuJacEntry worst{};
    check(SUNGpuJac_Check(J.get(), jacobian, rates, 0, vector({kStart}).get(), &phase, &worst));
    EXPECT_LE(worst.error, 1e-6) << "at the phase " << phase;
  }
}

TEST_P(Checker, NamesTheBlockRowAndColumnOfEachWrongEntry) {
  for (const bool dae : {false, true}) {
    chain.unknown_major = dae;
    const Values y = positive_state(chain.length());
    const System right = dae ? chain.dae_matrix(y, 50) : chain.ode_matrix(y);
    right.for_each_slot([&](int i, int j, auto k) {
      for (const double factor : {1.001, -1.0, double{NAN}}) {
        chain.spoil = [&](System& system) { system.block(3)[k] *= factor; };
        const SUNGpuJacEntry worst = worst_at(y, dae, right);
        EXPECT_EQ(std::tuple(worst.block, worst.row, worst.column), std::tuple(3, i, j));
        EXPECT_NEAR(worst.estimate, right.values[3 * right.nnz() + k], 1e-4);
        EXPECT_TRUE(worst.stored);
        EXPECT_GT(worst.error, factor > 0 ? 5e-4 : 1.99);
      }
    });
  }
}

TEST_P(Checker, FindsAnEntryThatThePatternLacksAndOneThatShouldBeZero) {
  const auto without_last_coupling = [](System& system) {
    const std::size_t slot = system.nnz() - 2;
    for (int b = system.blocks - 1; b >= 0; --b) {
      system.values.erase(system.values.begin() + (system.block(b) + slot - system.block(0)));
    }
    system.indices.erase(system.indices.end() - 2);
    --system.pointers.back();
  };
  System narrow = chain.tridiagonal();
  without_last_coupling(narrow);
  chain.spoil = without_last_coupling;
  SUNGpuJacEntry worst = worst_at(positive_state(chain.length()), false, narrow);
  EXPECT_EQ(std::tuple(worst.row, worst.column, worst.given), std::tuple(6, 5, 0));
  EXPECT_FALSE(worst.stored);
  EXPECT_NEAR(worst.error, 1, 1e-3);

  chain.spoil = [](System& system) { system.block(4)[2] = 0.01; };
  worst = worst_at(Values(chain.length()), false, chain.tridiagonal());
  EXPECT_EQ(std::tuple(worst.block, worst.row, worst.column), std::tuple(4, 1, 0));
  EXPECT_NEAR(worst.error, 1, 1e-3);
}

TEST_P(Checker, NamesWhatStopsIt) {
  const support::Matrix J = matrix(chain.tridiagonal());
  const support::Vector y = vector(Values(chain.length()));
  SUNGpuJacEntry worst{};
  const auto run = [&](SUNGpuJacFn jacobian = Chain::jacobian) {
    return SUNGpuJac_Check(J.get(), jacobian, Chain::rates, 0, y.get(), &chain, &worst);
  };
  EXPECT_REFUSED(run(nullptr), "jac is NULL");
  EXPECT_REFUSED(run([](double, N_Vector, N_Vector, SUNMatrix, void*, auto...) { return 3; }),
                 "jac returned 3");
  EXPECT_REFUSED(SUNGpuJac_CheckDAE(J.get(), Chain::dae_jacobian, Chain::residual, 0, 1, y.get(),
                                    nullptr, &chain, &worst),
                 "yp is NULL");
  chain.status = [](const Values& v) { return v[4] > 0 ? 1 : 0; };
  EXPECT_REFUSED(run(), "whenever unknown 4 moves");
  chain.status = [](const Values&) { return 1; };
  EXPECT_REFUSED(run(), "the right-hand side fails at y");
  chain = {5, false, NAN};
  EXPECT_REFUSED(run(), "the right-hand side is not finite in row 0 of block 0");
}

ON_BOTH_BACKENDS(Checker);

}  // namespace
}  // namespace tests

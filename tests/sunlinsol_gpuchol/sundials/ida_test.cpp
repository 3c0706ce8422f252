// IDA hands over its own matrix, where the other packages form I - gamma J.
#include <ida/ida.h>

#include "common/decay.hpp"

namespace tests {
namespace {

// Each block has the unknowns u, v and w, and the equations  u' = -k (u + v),  0 = w - u  and
// 0 = v - 2w,  so u = exp(-3kt). The second has no v: that diagonal entry is not even stored.
constexpr int kBlocks = 50;

double rate(std::size_t block) { return 0.1 * static_cast<double>(block + 1); }

int residual(double /*t*/, N_Vector y, N_Vector slope, N_Vector result, void* /*data*/) {
  const double* in = N_VGetArrayPointer(y);
  double* out = N_VGetArrayPointer(result);
  for (std::size_t b = 0; b < kBlocks; ++b, in += 3, out += 3) {
    out[0] = N_VGetArrayPointer(slope)[3 * b] + rate(b) * (in[0] + in[1]);
    out[1] = in[2] - in[0];
    out[2] = in[1] - 2 * in[2];
  }
  return 0;
}

int jacobian(double /*t*/, double cj, N_Vector /*y*/, N_Vector /*slope*/, N_Vector /*residual*/,
             SUNMatrix J, void* failures_left, N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
  std::vector<double> values;
  for (std::size_t b = 0; b < kBlocks; ++b)
    values.insert(values.end(), {cj + rate(b), rate(b), -1, 1, 1, -2});
  if ((*static_cast<int*>(failures_left))-- > 0) values[0] = NAN;
  return SUNMatrix_GpuSparse_SetValues(J, values.data());
}

class Ida : public DecayTest {
 protected:
  template <class Values>
  support::Vector by_block(const Values& values_for_rate) const {
    std::vector<double> all;
    for (std::size_t b = 0; b < kBlocks; ++b) {
      for (const double value : values_for_rate(rate(b))) all.push_back(value);
    }
    return host(all);
  }

  // The guess for the algebraic unknowns is off by `error`.
  Integrator start(double error = 0) {
    f = prepare({kBlocks,
                 3,
                 {0, 2, 4, 6},
                 {0, 1, 0, 2, 1, 2},
                 std::vector<double>(6 * std::size_t{kBlocks})});
    y = by_block([&](double) { return std::vector{1.0, 2 + error, 1 - error}; });
    slope = by_block([](double k) { return std::vector{-3 * k, -6 * k, -3 * k}; });
    EXPECT_EQ(SUNGpuSparse_UseWorstBlockNorm(y.get(), f.A.get()), 0);

    Integrator ida(IDACreate(context()), [](void* memory) { IDAFree(&memory); });
    EXPECT_EQ(IDAInit(ida.get(), residual, 0, y.get(), slope.get()), 0);
    EXPECT_EQ(IDASetUserData(ida.get(), &failures_left), 0);
    EXPECT_EQ(IDASStolerances(ida.get(), 1e-9, 1e-12), 0);
    EXPECT_EQ(IDASetId(ida.get(), by_block([](double) {
                                    return std::vector{1.0, 0.0, 0.0};
                                  }).get()),
              0);
    EXPECT_EQ(IDASetSuppressAlg(ida.get(), SUNTRUE), 0);  // which brings in the masked norm
    EXPECT_EQ(IDASetLinearSolver(ida.get(), f.S.get(), f.A.get()), 0);
    EXPECT_EQ(IDASetJacFn(ida.get(), jacobian), 0);
    return ida;
  }

  int advance(const Integrator& ida) {
    return IDASolve(ida.get(), 0.2, &time, y.get(), slope.get(), IDA_NORMAL);
  }

  void expect_analytic_solution() const {
    const support::Vector expected = by_block([&](double k) {
      const double u = std::exp(-3 * k * time);
      return std::vector{u, 2 * u, u};
    });
    EXPECT_LE(relative_error(values_of(y.get()), values_of(expected.get())), 1e-7);
  }

  support::Vector slope;
  int failures_left = 0;
};

TEST_P(Ida, ADaeWithAHoleOnItsDiagonalStaysOnTheFastPath) {
  ASSERT_EQ(advance(start()), 0);
  expect_analytic_solution();
  EXPECT_THAT(f.kernel(), HasSubstr("rows exchanged"));
  EXPECT_EQ(f.repaired(), 0);
}

TEST_P(Ida, FindsConsistentInitialConditionsInBothModes) {
  for (const int mode : {IDA_YA_YDP_INIT, IDA_Y_INIT}) {
    const Integrator ida = start(0.3);
    ASSERT_EQ(IDACalcIC(ida.get(), mode, 0.01), 0) << mode;
    ASSERT_EQ(advance(ida), 0);
    expect_analytic_solution();
  }
}

TEST_P(Ida, SurvivesOneFailedSetupAndStopsAfterTen) {
  failures_left = 1;
  ASSERT_EQ(advance(start()), 0);
  expect_analytic_solution();
  failures_left = kAlways;
  EXPECT_LT(advance(start()), 0);
  EXPECT_EQ(failures_left, kAlways - 10);
}

ON_BOTH_BACKENDS(Ida);

}  // namespace
}  // namespace tests

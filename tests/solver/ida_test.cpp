// IDA hands over its own matrix, where CVODE (see the chemistry's tests) forms I - gamma J.
#include <ida/ida.h>

#include <cmath>

#include "solver/solver_test.hpp"

namespace tests {
namespace {

// u' = -k (u + v) and 0 = v - 2u, so u = exp(-3kt), with a k for each block.
constexpr int kBlocks = 50;

double rate(std::size_t block) { return 0.1 * static_cast<double>(block + 1); }

int residual(double /*t*/, N_Vector y, N_Vector slope, N_Vector result, void* /*data*/) {
  const double* state = N_VGetArrayPointer(y);
  double* out = N_VGetArrayPointer(result);
  for (std::size_t b = 0; b < kBlocks; ++b) {
    out[2 * b] = N_VGetArrayPointer(slope)[2 * b] + rate(b) * (state[2 * b] + state[2 * b + 1]);
    out[2 * b + 1] = state[2 * b + 1] - 2 * state[2 * b];
  }
  return 0;
}

int jacobian(double /*t*/, double cj, N_Vector /*y*/, N_Vector /*slope*/, N_Vector /*residual*/,
             SUNMatrix J, void* /*data*/, N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
  std::vector<double> values;
  for (std::size_t b = 0; b < kBlocks; ++b) {
    values.insert(values.end(), {cj + rate(b), rate(b), -2, 1});
  }
  return SUNMatrix_GpuSparse_SetValues(J, values.data());
}

using Ida = SolverTest;

TEST_P(Ida, IntegratesABatchOfDaesToTheirAnalyticSolution) {
  std::vector<double> state, slopes;
  for (std::size_t b = 0; b < kBlocks; ++b) {
    state.insert(state.end(), {1, 2});
    slopes.insert(slopes.end(), {-3 * rate(b), -6 * rate(b)});
  }
  const support::Vector y = support::make_host_vector(state, context());
  const support::Vector slope = support::make_host_vector(slopes, context());
  const support::Vector differential = support::make_host_vector(state, context());
  for (int k = 0; k < 2 * kBlocks; ++k) N_VGetArrayPointer(differential.get())[k] = 1 - k % 2;
  const Factored f = prepare(full_system(kBlocks, 2, {0, 0, 0, 0}));
  ASSERT_EQ(SUNGpuSparse_UseWorstBlockNorm(y.get(), f.A.get()), 0);

  const std::shared_ptr<void> ida(IDACreate(context()), [](void* memory) { IDAFree(&memory); });
  ASSERT_EQ(IDAInit(ida.get(), residual, 0, y.get(), slope.get()), 0);
  ASSERT_EQ(IDASStolerances(ida.get(), 1e-9, 1e-12), 0);
  ASSERT_EQ(IDASetId(ida.get(), differential.get()), 0);
  ASSERT_EQ(IDASetSuppressAlg(ida.get(), SUNTRUE), 0);  // which brings in the masked norm
  ASSERT_EQ(IDASetLinearSolver(ida.get(), f.S.get(), f.A.get()), 0);
  ASSERT_EQ(IDASetJacFn(ida.get(), jacobian), 0);
  double t = 0;
  ASSERT_EQ(IDASolve(ida.get(), 0.2, &t, y.get(), slope.get(), IDA_NORMAL), 0);

  state = values_of(y.get());
  for (std::size_t b = 0; b < kBlocks; ++b) {
    EXPECT_NEAR(state[2 * b], std::exp(-3 * rate(b) * t), 1e-7);
  }
}

ON_BOTH_BACKENDS(Ida);

}  // namespace
}  // namespace tests

#include "queued/queued_batch.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/backend_test.hpp"

namespace tests {
namespace {

class QueuedBatch : public BackendTest {};

// Nothing here waits between the factorisation and the solve.
TEST_P(QueuedBatch, SolvesEachBlockThatItFactorsAndReportsTheRest) {
  for (const SUNGpuCholMethod method : {SUNGPUCHOL_LU, SUNGPUCHOL_LDLT, SUNGPUCHOL_CHOLESKY}) {
    System system = random_system(33, 12, {0.4, System::Format::csr, true});
    const std::vector<double> b = random_vector(system.length());
    std::vector<double> expected = system.solve_with_klu(b);
    std::fill_n(system.block(0), system.nnz(), 0);

    const support::Matrix A = matrix(system);
    const sungpu::Matrix& a = sungpu::matrix_of(A.get());
    sungpu::Buffer<double> vector(a.structure()->executor(), b.size());
    vector.upload(b.data());
    sungpu::QueuedBatch batch(a.structure());
    batch.factor(batch.planned(method), a.view(), method, false);
    batch.solve(batch.planned(method), {1, {{vector.data(), vector.data()}}});

    std::vector<double> x(b.size());
    std::vector<int> statuses(system.blocks);
    vector.download(x.data());
    batch.statuses().download(statuses.data());
    const sungpu::BatchFlags flags = batch.take_flags();
    EXPECT_EQ(flags.failed, 1);
    EXPECT_EQ(flags.unsymmetric, 0);
    EXPECT_TRUE(sungpu::block_status::failed(statuses[0]));
    EXPECT_EQ(std::count(statuses.begin(), statuses.end(), sungpu::block_status::kFactored), 32);
    for (int i = 0; i < system.n; ++i) {
      EXPECT_TRUE(std::isnan(x[i]));
      x[i] = expected[i] = 0;
    }
    EXPECT_LE(relative_error(x, expected), 1e-13);
  }
}

TEST_P(QueuedBatch, TheSymmetryTestSetsItsFlagAndFailsNothing) {
  const support::Matrix A = matrix(full_system(3, 2, {2, 1, 0.5, 2}));
  const sungpu::Matrix& a = sungpu::matrix_of(A.get());
  sungpu::QueuedBatch batch(a.structure());
  batch.test_symmetry(a.view());
  const sungpu::BatchFlags flags = batch.take_flags();
  EXPECT_EQ(flags.unsymmetric, 1);
  EXPECT_EQ(flags.failed, 0);
  EXPECT_FALSE(batch.has_planned_lu());
}

ON_BOTH_BACKENDS(QueuedBatch);

}  // namespace
}  // namespace tests

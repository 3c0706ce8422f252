#include "direct/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/backend_test.hpp"

namespace tests {
namespace {

class Outcome : public BackendTest {
 protected:
  // The blocks are full, and given by rows.
  sungpu::Outcome& factor_and_wait(const std::vector<std::vector<double>>& blocks,
                                   SUNGpuCholMethod method) {
    const auto n = static_cast<int>(std::sqrt(blocks[0].size()));
    System system = full_system(static_cast<int>(blocks.size()), n, blocks[0]);
    for (int b = 0; b < system.blocks; ++b) std::copy_n(blocks[b].begin(), n * n, system.block(b));
    const support::Matrix A = matrix(system);
    const sungpu::Matrix& a = sungpu::matrix_of(A.get());
    sungpu::QueuedBatch batch(a.structure());
    sungpu::Factors& factors = batch.planned(method);
    const sungpu::BatchFlags result = batch.factor_and_wait(factors, a.view(), method, false);
    outcome_.emplace(a.structure()).examine(result, batch, a.view(), factors, method, method);

    const sungpu::BatchFlags flags = batch.take_flags();
    EXPECT_EQ(flags.failed + flags.unsymmetric, 0) << "the flags must be clear for the next Setup";
    return *outcome_;
  }

 private:
  std::optional<sungpu::Outcome> outcome_;
};

TEST_P(Outcome, AHealthyBatchFetchesNoStatuses) {
  sungpu::Outcome& outcome = factor_and_wait({{2, 1, 1, 2}, {3, 0, 1, 2}}, SUNGPUCHOL_LU);
  EXPECT_TRUE(outcome.suspects().empty());
  EXPECT_EQ(outcome.status_of(1), sungpu::block_status::kFactored);
  EXPECT_EQ(outcome.bytes(), 0U);
}

TEST_P(Outcome, OnlyFiniteBlocksGoToRepair) {
  const sungpu::Outcome& outcome =
      factor_and_wait({{2, 1, 1, 2}, {NAN, 1, 1, 2}, {0, 1, 1, 0}}, SUNGPUCHOL_LU);
  EXPECT_EQ(outcome.status_of(0), sungpu::block_status::kFactored);
  EXPECT_THAT(outcome.blocks_to_repair(), ElementsAre(2));
  EXPECT_EQ(outcome.rejections().count, 1);
  EXPECT_EQ(outcome.describe_first_failure(), "block 1 has a value that is not finite");
}

// a_ij = 1 + min(i, j) is well-conditioned, but the bound on its condition grows as 4^n.
TEST_P(Outcome, TestSolvesClearABlockThatTheBoundLeavesUnproven) {
  constexpr int kSize = 30;
  std::vector<double> rows(std::size_t{kSize} * kSize);
  for (int k = 0; k < kSize * kSize; ++k) rows[k] = 1 + std::min(k / kSize, k % kSize);
  sungpu::Outcome& outcome = factor_and_wait({rows}, SUNGPUCHOL_LU);
  EXPECT_THAT(outcome.statuses(), ElementsAre(sungpu::block_status::kFactored));
  EXPECT_GT(outcome.bytes(), 0U);
}

TEST_P(Outcome, CholeskyReportsAnIndefiniteBlockInsteadOfRepairingIt) {
  const sungpu::Outcome& outcome =
      factor_and_wait({{2, 1, 1, 2}, {1, 2, 2, 1}}, SUNGPUCHOL_CHOLESKY);
  EXPECT_TRUE(outcome.blocks_to_repair().empty());
  EXPECT_THAT(outcome.describe_first_failure(), HasSubstr("block 1 is not safely positive"));
}

ON_BOTH_BACKENDS(Outcome);

}  // namespace
}  // namespace tests

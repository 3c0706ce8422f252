#include "direct/row_exchanges.hpp"

#include "common/backend_test.hpp"
#include "queued/queued_batch.hpp"

namespace tests {
namespace {

class RowExchanges : public BackendTest {
 protected:
  sungpu::RowExchanges exchanges_for(const System& system) {
    matrix_ = matrix(system);
    const auto& structure = sungpu::matrix_of(matrix_.get()).structure();
    return {structure, sungpu::QueuedBatch(structure).target()};
  }
  sungpu::MatrixView view() const { return sungpu::matrix_of(matrix_.get()).view(); }

  static System swaps(int blocks) { return full_system(blocks, 2, {0, 1, 1, 0}); }

 private:
  support::Matrix matrix_;
};

TEST_P(RowExchanges, AnAttemptNeedsMostBlocksOfEnough) {
  sungpu::RowExchanges too_few = exchanges_for(swaps(7));
  EXPECT_FALSE(too_few.is_attempt_due(view(), {7, 7}));
  sungpu::RowExchanges exchanges = exchanges_for(swaps(8));
  EXPECT_FALSE(exchanges.is_attempt_due(view(), {4, 8}));
  EXPECT_TRUE(exchanges.is_attempt_due(view(), {5, 8}));
}

TEST_P(RowExchanges, EachFutileAttemptDoublesTheWaitAndAHelpfulOneEndsIt) {
  sungpu::RowExchanges exchanges = exchanges_for(swaps(8));
  for (const int expected : {0, 1, 2, 4}) {
    int wait = 0;
    while (!exchanges.is_attempt_due(view(), {8, 8})) ++wait;
    EXPECT_EQ(wait, expected);
    ASSERT_TRUE(exchanges.plan_from(view(), 3, false, sungpu::Pivots::pivoted));
    EXPECT_FALSE(exchanges.keep_if_helpful({8, 8}, {5, 8}));
    EXPECT_EQ(exchanges.factors_for(view()), nullptr);
  }
  ASSERT_TRUE(exchanges.plan_from(view(), 3, false, sungpu::Pivots::pivoted));
  EXPECT_TRUE(exchanges.keep_if_helpful({8, 8}, {4, 8}));
  EXPECT_NE(exchanges.factors_for(view()), nullptr);

  EXPECT_FALSE(exchanges.drop_if_harmful({4, 8}));
  EXPECT_TRUE(exchanges.drop_if_harmful({5, 8}));
  EXPECT_EQ(exchanges.bytes(), 0U);
  EXPECT_TRUE(exchanges.is_attempt_due(view(), {8, 8}));
}

TEST_P(RowExchanges, ASingularSampleGivesNoPlan) {
  sungpu::RowExchanges exchanges = exchanges_for(full_system(8, 2, {1, 1, 1, 1}));
  EXPECT_FALSE(exchanges.plan_from(view(), 0, false, sungpu::Pivots::pivoted));
  EXPECT_EQ(exchanges.factors(), nullptr);
}

TEST_P(RowExchanges, APlanIsDroppedWhenTheImplicitDiagonalIsShifted) {
  sungpu::RowExchanges exchanges = exchanges_for(System{1, 2, {0, 1, 2}, {1, 0}, {1, 1}});
  ASSERT_TRUE(exchanges.plan_from(view(), 0, false, sungpu::Pivots::pivoted));
  EXPECT_NE(exchanges.factors_for(view()), nullptr);
  sungpu::MatrixView shifted = view();
  shifted.shift = 1;
  EXPECT_EQ(exchanges.factors_for(shifted), nullptr);
}

ON_BOTH_BACKENDS(RowExchanges);

}  // namespace
}  // namespace tests

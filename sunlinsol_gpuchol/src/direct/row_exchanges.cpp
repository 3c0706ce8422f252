#include "direct/row_exchanges.hpp"

#include <algorithm>
#include <utility>

#include "direct/exchanged_factors.hpp"
#include "pivoting/repair/host_pivoting.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu {

RowExchanges::RowExchanges(std::shared_ptr<const Structure> structure, symbolic::Target target)
    : structure_(std::move(structure)), target_(target) {}

bool RowExchanges::can_serve(const MatrixView& a) const {
  return !structure_->has_implicit_diagonal() || (a.implicit_diagonal == 0 && a.shift == 0);
}

Factors* RowExchanges::factors_for(const MatrixView& a) {
  if (!can_serve(a)) {
    factors_.reset();
  } else if (!std::exchange(tried_triangular_form_, true) && !factors_) {
    factors_ = make_triangular_form_factors(*structure_, target_);
  }
  return factors_.get();
}

bool RowExchanges::drop_if_harmful(Rejections rejections) {
  if (!factors_ || !rejections.are_most()) return false;
  factors_.reset();
  return true;
}

bool RowExchanges::is_attempt_due(const MatrixView& a, Rejections rejections) {
  // With fewer than kLeastBlocks small blocks, pivoting each block separately is quicker than
  // making a plan. The pause between attempts grows to at most 2^kMostDoublings Setups.
  constexpr int kLeastBlocks = 8;
  constexpr int kMostDoublings = 16;
  const bool repair_is_slow =
      rejections.blocks >= kLeastBlocks || structure_->shape().n > repair::kLargestDense;
  if (!rejections.are_most() || !repair_is_slow || !can_serve(a)) return false;
  if (setups_until_attempt_ > 0) {
    --setups_until_attempt_;
    return false;
  }
  setups_until_attempt_ = 1 << std::min(attempts_in_a_row_++, kMostDoublings);
  return true;
}

bool RowExchanges::plan_from(const MatrixView& a, int block, bool for_newton) {
  const repair::PivotedBlock sample = repair::pivot_on_host(*structure_, a, block, for_newton);
  if (sample.status != block_status::kRepaired) return false;
  factors_ = make_exchanged_factors(sample, *structure_);
  return true;
}

bool RowExchanges::keep_if_helpful(Rejections before, Rejections after) {
  if (2 * after.count > before.count) {
    factors_.reset();
    return false;
  }
  attempts_in_a_row_ = setups_until_attempt_ = 0;
  return true;
}

}  // namespace sungpu

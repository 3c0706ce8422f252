#include "direct/row_exchanges.hpp"

#include <algorithm>
#include <utility>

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

// Stored zeros in one block of several say little about the others.
bool RowExchanges::is_needed_at_once(const MatrixView& a) {
  const BatchShape shape = structure_->shape();
  if (std::exchange(looked_at_diagonal_, true) || shape.n <= repair::kLargestDense) return false;
  if (!can_serve(a) || factors_for(a) != nullptr) return false;
  const auto stores_zeros = [&] {
    const std::vector<bool> zeros = zeros_on_diagonal({*structure_, a, 0, false, target_});
    return std::find(zeros.begin(), zeros.end(), true) != zeros.end();
  };
  was_needed_at_once_ =
      structure_->has_implicit_diagonal() || (shape.blocks == 1 && stores_zeros());
  return was_needed_at_once_ && is_attempt_due(a, {shape.blocks, shape.blocks});
}

bool RowExchanges::plan_from(const MatrixView& a, int block, bool for_newton, Pivots pivots) {
  factors_ = make_exchanged_factors({*structure_, a, block, for_newton, target_}, pivots);
  pivots_ = pivots;
  return factors_ != nullptr;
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

// Decides when LU runs on a plan that has row exchanges built in, and holds that plan's factors.
//
// Such a plan serves a batch whose blocks all need the same exchanges. Making one takes an
// analysis. So each time that a new plan does not help, twice as many Setups pass before the next
// is tried.
#pragma once

#include <cstddef>
#include <memory>

#include "direct/request.hpp"
#include "factors/factors.hpp"

namespace sungpu {

class RowExchanges {
 public:
  RowExchanges(std::shared_ptr<const Structure> structure, symbolic::Target target);

  // A plan with exchanges reads only stored values. If the pattern lacks a diagonal entry, it can
  // therefore serve only a matrix that is zero there.
  bool can_serve(const MatrixView& a) const;

  // Returns the factors with exchanges to use for this matrix, or null if the ordinary plan is to
  // be used.
  Factors* factors_for(const MatrixView& a);
  const Factors* factors() const { return factors_.get(); }

  // Gives up a plan that has rejected most blocks, and says whether it did.
  bool drop_if_harmful(Rejections rejections);

  // Takes the result of the ordinary plan, and says whether to try a new plan in this Setup.
  bool is_attempt_due(const MatrixView& a, Rejections rejections);

  // Makes a plan from the pivots of this block. It returns false if the block is singular. It waits
  // for the block's values.
  bool plan_from(const MatrixView& a, int block, bool for_newton);

  // Keeps the new plan if it has at least halved the rejections, and says whether it did.
  bool keep_if_helpful(Rejections before, Rejections after);

  std::size_t bytes() const { return factors_ ? factors_->bytes() : 0; }

 private:
  std::shared_ptr<const Structure> structure_;
  symbolic::Target target_;
  std::unique_ptr<Factors> factors_;
  bool tried_triangular_form_ = false;
  int attempts_in_a_row_ = 0;
  int setups_until_attempt_ = 0;
};

}  // namespace sungpu

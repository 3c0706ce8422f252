// Decides when LU uses a plan (an analysed order of pivots) that has fixed row exchanges built in,
// and holds that plan's factors. The *ordinary* plan takes its pivots from the diagonal.
//
// A plan with exchanges serves a batch whose blocks all need the same exchanges. Making one needs a
// new analysis of the pattern, which is slow. So each new plan that does not help doubles the
// number of Setups that pass before the next attempt.
#pragma once

#include <cstddef>
#include <memory>

#include "direct/exchanged_factors.hpp"
#include "direct/request.hpp"

namespace sungpu {

class RowExchanges {
 public:
  RowExchanges(std::shared_ptr<const Structure> structure, symbolic::Target target);

  // Sets the use that later plans are made for.
  void set_target(symbolic::Target target) { target_ = target; }

  // Whether a plan with exchanges can factor this matrix. Such a plan reads only stored values. So
  // if the pattern lacks a diagonal entry, the matrix must be zero there, even after its shift.
  bool can_serve(const MatrixView& a) const;

  // Returns the factors with exchanges to use for this matrix, or null if the ordinary plan is to
  // be used.
  Factors* factors_for(const MatrixView& a);
  const Factors* factors() const { return factors_.get(); }
  Pivots pivots() const { return pivots_; }

  // Discards the plan with exchanges if most blocks were rejected under it. It returns true if it
  // discarded the plan.
  bool drop_if_harmful(Rejections rejections);

  // Returns whether this Setup should try to make a new plan with exchanges. `rejections` counts
  // the blocks that were rejected under the ordinary plan.
  bool is_attempt_due(const MatrixView& a, Rejections rejections);

  // Returns whether to make such a plan before the ordinary one, which would be analysed only to
  // fail. That can be so in the first Setup of large blocks with zeros on their diagonal.
  bool is_needed_at_once(const MatrixView& a);

  // Whether the plan in use was made for that reason.
  bool replaces_ordinary_plan() const { return factors_ && was_needed_at_once_; }

  // Makes a plan from the values of one block, and returns whether it could.
  bool plan_from(const MatrixView& a, int block, bool for_newton, Pivots pivots);

  // Keeps the new plan and returns true if the plan has at least halved the number of rejected
  // blocks. Otherwise it discards the plan.
  bool keep_if_helpful(Rejections before, Rejections after);

  std::size_t bytes() const { return factors_ ? factors_->bytes() : 0; }

 private:
  std::shared_ptr<const Structure> structure_;
  symbolic::Target target_;
  std::unique_ptr<Factors> factors_;
  Pivots pivots_ = Pivots::pivoted;
  bool tried_triangular_form_ = false, looked_at_diagonal_ = false, was_needed_at_once_ = false;
  int attempts_in_a_row_ = 0;
  int setups_until_attempt_ = 0;
};

}  // namespace sungpu

// Decides which slots of a CPU's pool get their matrices in the next round.
//
// Jacobians and factors take as long for one slot as for a whole group of SIMD lanes. Only whole
// groups are therefore served, and the other slots wait, as long as enough slots have other work.
// Every step of a Rosenbrock method needs both, so there all slots wait for each other instead.
// They then stay in step, and are factored in the groups in which they are solved.
#pragma once

#include "integrator/slot_turn.hpp"

namespace sungpu::integrator::cpu {

class LaneQuota {
 public:
  // Call this with each active slot's request, and then settle().
  void count(int request) {
    ++((request & cell::request::kJacobian) != 0  ? jacobians_
       : (request & cell::request::kFactors) != 0 ? factors_
                                                  : others_);
  }

  void settle(int lanes, bool in_step) {
    if (in_step && others_ > 0) jacobians_ = factors_ = 0;
    if (in_step || others_ + factors_ < lanes) return;
    jacobians_ -= jacobians_ % lanes;
    const int surplus = (jacobians_ + factors_) % lanes;
    if (others_ + jacobians_ + factors_ - surplus >= lanes) factors_ -= surplus;
  }

  // Returns the kinds of request for matrices that the slot with this request is granted.
  int take(int request) {
    if ((request & kOfMatrices) == 0) return 0;
    int& left = (request & cell::request::kJacobian) != 0 ? jacobians_ : factors_;
    return left-- > 0 ? kOfMatrices : 0;
  }

 private:
  int jacobians_ = 0;  // these slots may need factors too
  int factors_ = 0, others_ = 0;
};

}  // namespace sungpu::integrator::cpu

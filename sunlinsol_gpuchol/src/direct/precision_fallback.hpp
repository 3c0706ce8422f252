// Decides when to factor in full (double) precision although the user asked for single precision.
//
// A block may be rejected merely because a float lacks the range or the digits for it. Factoring
// the whole batch in full precision then costs less than repairing even a few such blocks with
// pivoting. But a failed attempt in single precision wastes a factorisation. So each consecutive
// failure doubles the number of Setups until single precision is tried again.
#pragma once

#include <algorithm>

#include "direct/request.hpp"

namespace sungpu {

class PrecisionFallback {
 public:
  // Whether to factor again in full precision, after factors of precision `used` had these
  // rejections.
  static bool is_needed(Precision used, Rejections rejections) {
    return used == Precision::single && !rejections.are_rare();
  }

  // Returns the precision that a Setup should try first. Call it exactly once in each Setup,
  // because it counts down the Setups until single precision is tried again.
  Precision first_precision(Precision requested) {
    if (setups_until_single_ == 0) return requested;
    --setups_until_single_;
    return Precision::full;
  }

  // After each Setup that started in single precision, call note_failure() if it had to fall back
  // to full precision, and note_success() otherwise.
  void note_success() { failures_in_a_row_ = 0; }
  void note_failure() {
    constexpr int kMostDoublings = 6;
    setups_until_single_ = (1 << failures_in_a_row_) - 1;
    failures_in_a_row_ = std::min(failures_in_a_row_ + 1, kMostDoublings);
  }

 private:
  int failures_in_a_row_ = 0;
  int setups_until_single_ = 0;
};

}  // namespace sungpu

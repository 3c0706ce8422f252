// Decides when a batch that was asked for in single precision is factored in full precision.
//
// A block may be rejected only because a float lacks the range or the digits for it. Full precision
// then costs less than even a few repairs. But finding that out costs a second factorisation, so
// each failure in a row doubles the number of Setups until single precision is tried again.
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

  // Call this once in each Setup, for the precision to start with.
  Precision first_precision(Precision requested) {
    if (setups_until_single_ == 0) return requested;
    --setups_until_single_;
    return Precision::full;
  }

  // One of these follows each Setup that started in single precision.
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

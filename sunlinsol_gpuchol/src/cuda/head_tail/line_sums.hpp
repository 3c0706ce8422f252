// Tables for sums along many sparse rows or columns at once, by a thread block.
//
// Four neighbouring lanes share a sum, and each takes four of its terms in a *step*. A warp thus
// works on eight sums at a time, which are of like length and end in the same step.
#pragma once

#include <cstdint>
#include <vector>

namespace sungpu::cuda {

// A sum has terms  |value at `position`| times the weight numbered `index`.
struct SumTerm {
  int position, index;
};

struct LineSumLayout {
  static constexpr int kLanesOfSum = 4;
  static constexpr int kTermsOfLane = 4;

  // In place of the number of a sum that ends with this step.
  static constexpr std::uint16_t kContinues = 0xffff, kNoSum = 0xfffe;

  // `idle` is a term that adds zero.
  LineSumLayout(std::vector<std::vector<SumTerm>> sums, int threads, SumTerm idle);

  int steps = 0;
  std::vector<SumTerm> terms;        // [step][thread][kTermsOfLane]
  std::vector<std::uint16_t> ended;  // [step][thread / kLanesOfSum]
};

}  // namespace sungpu::cuda

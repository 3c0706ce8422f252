// Solves with the pivoted factors of a block that has more than kLargestDense unknowns. The factors
// are computed on the host and then copied to the batch's memory space, so that a Solve on the GPU
// needs neither a wait nor a copy.
//
// The forward and backward sweeps together form one list of 2n *steps*, each of the form x[target]
// = (x[target] - sum of terms) * scale. A *term* is an entry of the factors times an element of x.
// The list is sorted into *levels*, and the steps of one level are independent of each other.
#pragma once

#include <cstddef>

#include "core/portability.hpp"

namespace sungpu::repair {

// A view of the factors. The factors lie in one array of reals and one array of integers. Each
// array holds several tables one after another, in the order of this class's members.
template <class Team>
class SparseLu {
 public:
  SUNGPU_HOST_DEVICE SparseLu(int n, const double* reals, const int* integers)
      : n_(n),
        scale_(reals),
        term_(scale_ + steps()),
        source_(integers),
        target_(source_ + n),
        term_start_(target_ + steps()),
        term_unknown_(term_start_ + steps() + 1),
        level_start_(term_unknown_ + term_start_[steps()]) {}

  SUNGPU_HOST_DEVICE void solve(const double* b, double* x) const {
    Team::for_each(0, n_, [&](int j) { x[j] = b[source_[j]]; });
    Team::sync();
    for (const int* level = level_start_; *level < steps(); ++level) {
      Team::for_each_by_group(level[0], level[1], [&](int step) {
        double sum = 0;
        Team::for_each_by_lane(term_start_[step], term_start_[step + 1],
                               [&](int k) { sum += term_[k] * x[term_unknown_[k]]; });
        sum = Team::sum_over_group(sum);
        if (Team::leads_group()) x[target_[step]] = (x[target_[step]] - sum) * scale_[step];
      });
      Team::sync();
    }
  }

 private:
  SUNGPU_HOST_DEVICE std::ptrdiff_t steps() const { return std::ptrdiff_t{2} * n_; }

  int n_;
  const double* scale_;
  const double* term_;

  const int* source_;  // the row of b that each unknown starts from
  const int* target_;
  const int* term_start_;
  const int* term_unknown_;
  const int* level_start_;
};

}  // namespace sungpu::repair

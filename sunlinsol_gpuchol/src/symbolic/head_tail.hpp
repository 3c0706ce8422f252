// A general plan's pivots, split into a sparse *head* and a *tail* that is treated as dense.
//
// No pivot of the head depends on one of the tail. So a factorisation can finish the head's rows
// and columns, subtract their product from the tail's square, and go on with that square alone.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/list_schedule.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// A pivot's part of the border of factors/factor_check.hpp.
struct BorderEntry {
  enum Offset { kY, kPlainY, kW, kValues };

  double y, plain_y, w;
};

class HeadAndTail {
 public:
  // The tail gets the pivots that end the longest chains of dependence, `most_in_tail` or all.
  HeadAndTail(const Plan& plan, int most_in_tail);

  const std::vector<int>& tail() const { return tail_; }  // rising
  int levels() const { return levels_; }                  // the longest chain in the head

  // A pivot's *rank* is its place when the head's pivots come first, and then the tail's.
  const std::vector<int>& rank_of() const { return rank_of_; }

  // The head's pivots that reach the tail in their row or their column.
  const std::vector<int>& reaching() const { return reaching_; }

  // Each (i, j) -= (i, k) (k, j) / (k, k) whose target is outside the tail's square, as positions
  // in the factors, with the operands in that order.
  // Those of the head's part of the border follow the same form, with y_k or w_k in place of (k,
  // j). The border has a BorderEntry for each rank, from position `border` on.
  std::vector<Update> updates(int border) const;
  std::int64_t update_count() const { return update_count_; }

 private:
  const Plan& plan_;
  std::vector<bool> in_tail_;
  std::vector<int> tail_, reaching_, rank_of_;
  int levels_ = 0;
  std::int64_t update_count_ = 0;
};

}  // namespace sungpu::symbolic

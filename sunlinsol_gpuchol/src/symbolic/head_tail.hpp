// Splits the pivots of a plan for LU into a sparse *head*, and a *tail* that is treated as dense.
//
// No pivot of the head depends on a pivot of the tail. So a factorisation can finish the head's
// rows and columns, subtract their product from the dense square of the tail's rows and columns,
// and go on with that square alone.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/list_schedule.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// The *border* is an extra column y and an extra row w that are eliminated with a block, to bound
// its condition number and growth; see factors/factor_check.hpp. This struct holds one pivot's
// elements of y, of the unscaled variant of y, and of w.
struct BorderEntry {
  enum Offset { kY, kPlainY, kW, kValues };

  double y, plain_y, w;
};

class HeadAndTail {
 public:
  // The tail gets the `most_in_tail` pivots that end the longest chains of dependence, or all
  // pivots if there are fewer.
  HeadAndTail(const Plan& plan, int most_in_tail);

  const std::vector<int>& tail() const { return tail_; }  // in rising order
  // The length of the longest chain of dependent pivots in the head.
  int levels() const { return levels_; }

  // A pivot's *rank* is its index in the order that has the head's pivots first, and then the
  // tail's.
  const std::vector<int>& rank_of() const { return rank_of_; }

  // The pivots of the head that have an entry in one of the tail's rows or columns.
  const std::vector<int>& reaching() const { return reaching_; }

  // Lists the updates (i, j) -= (i, k) (k, j) / (k, k) by the head's pivots k, except those whose
  // target lies in the tail's square. In each Update, the target (i, j) and the operands (i, k),
  // (k, j) and (k, k) are positions in the factors. The list also has the updates of the head's
  // part of the border (see BorderEntry): y_i -= (i, k) y_k / (k, k), and likewise for w with row k
  // of U. The border starts at position `border`, and has a BorderEntry for each rank.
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

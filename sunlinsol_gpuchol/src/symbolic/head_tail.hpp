// Splits the pivots of a plan for LU into a sparse *head*, and a *tail* that is treated as dense.
//
// No pivot of the head depends on one of the tail. So a factorisation can finish the head's rows
// and columns, subtract their product from the tail's square, and go on with that square alone.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/list_schedule.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// One pivot's three values in the border that factors/factor_check.hpp describes.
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
  int levels() const { return levels_; }                  // the longest chain in the head

  // A pivot's *rank* is its index in the order that has the head's pivots first, and then the
  // tail's.
  const std::vector<int>& rank_of() const { return rank_of_; }

  // The pivots of the head whose row or column has an entry in the tail.
  const std::vector<int>& reaching() const { return reaching_; }

  // Lists each update (i, j) -= (i, k) (k, j) / (k, k) whose target lies outside the tail's square.
  // The target and the three operands, in that order, are positions in the factors. The list also
  // has the updates of the head's part of the border, in which y_k or w_k stands for (k, j). The
  // border starts at position `border`, and has a BorderEntry for each rank.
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

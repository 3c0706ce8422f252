// Turns a callback's results into the Jacobians that the slots keep.
//
// With differences, a Jacobian's items are its point, the point moved by each colour, and a *test*
// in which all unknowns move. If the pattern lacks an entry, the quotients fail to predict the
// test. The slot then raises a suspicion and waits, and widening.hpp looks into it.
#pragma once

#include <cmath>
#include <sungpu/cell/context.hpp>

#include "integrator/pool.hpp"

namespace sungpu::integrator {

// The tables of Equations that these functions need, where the work runs.
struct JacobianTables {
  SUNGPU_HOST_DEVICE bool by_differences() const { return colour_of != nullptr; }

  cell::SparseRows sources;
  bool is_copy;       // whether `sources` only says that entry k is the callback's result k
  const int* column;  // of each entry
  const double* mass_by_entry;

  int colours;
  const int* colour_of;
  cell::SparseRows tested;

  // Only for sensitivities: the rows of the entries, and the user's own pattern.
  const int *row_start, *user_row_start, *user_column;
};

// Returns the fraction of its increment by which the test moves unknown j. Equal fractions would
// hide a missing entry, whose effect is in the quotient of another column of the same colour.
// Multiples of the golden ratio keep them as far apart as can be.
SUNGPU_HOST_DEVICE inline double share_in_test(int j) {
  const double turns = 0.6180339887498949 * (j + 1);
  return 0.25 + 0.75 * (turns - std::floor(turns));
}

// Returns the fraction of its increment by which unknown j moves in one of a Jacobian's items.
SUNGPU_HOST_DEVICE inline double share_in_item(const JacobianTables& tables, int item, int j) {
  if (item > tables.colours) return share_in_test(j);
  return item > 0 && tables.colour_of[j] == item - 1 ? 1 : 0;
}

// The Jacobian at one place of a round's list.
class ListedJacobian {
 public:
  SUNGPU_HOST_DEVICE ListedJacobian(const Pool& pool, const JacobianTables& tables, int place)
      : pool_(pool),
        tables_(tables),
        slot_(pool.to_differentiate[place]),
        first_(place * pool.shape.jacobian_items) {}

  SUNGPU_HOST_DEVICE void store(int entry) const {
    const Items& items = pool_.jacobian_items;
    double& value = pool_.jacobian(slot_)[entry];
    if (tables_.is_copy) {
      value = items.result(first_, entry);
    } else if (tables_.by_differences()) {
      const int j = tables_.column[entry];
      const int colour = tables_.colour_of[j];
      value = tables_.sources.times(entry, [&](int i) { return change(i, colour); }) /
              pool_.increments(slot_)[j];
    } else {
      value = tables_.sources.times(entry, [&](int k) { return items.result(first_, k); });
    }
  }

  // Tests row i of the user's equations, and returns whether it has raised a suspicion.
  SUNGPU_HOST_DEVICE bool test(int i) const {
    if (!disagrees(i) || pool_.suspicions[slot_] == Suspicion::dismissed) return false;
    pool_.suspicions[slot_] = Suspicion::raised;
    return true;
  }

 private:
  // With small increments, curvature and rounding cause less than this fraction of a row's change.
  static constexpr double kTolerance = 1e-6;

  // Returns how much row i changes under a colour, or in the test, which follows the last colour.
  SUNGPU_HOST_DEVICE double change(int i, int colour) const {
    const Items& items = pool_.jacobian_items;
    return items.result(first_ + 1 + colour, i) - items.result(first_, i);
  }

  SUNGPU_HOST_DEVICE bool disagrees(int i) const {
    const cell::SparseRows& rows = tables_.tested;
    if (rows.start[i + 1] - rows.start[i] == pool_.shape.n) return false;
    double predicted = 0, explained = 0, curvature = 0, all_changes = 0;
    for (int k = rows.start[i]; k < rows.start[i + 1]; ++k) {
      const int j = rows.index[k];
      const double whole = change(i, tables_.colour_of[j]), term = whole * share_in_test(j);
      predicted += term;
      explained += std::fabs(whole);
      // An increment that is large beside its unknown gives an inaccurate quotient.
      const double size = pool_.increments(slot_)[j] / pool_.vector(slot_, cell::kPoint)[j];
      curvature += std::fabs(term) * cell::lesser(16 * std::fabs(size), 2.0);
    }
    for (int colour = 0; colour < tables_.colours; ++colour) {
      all_changes += std::fabs(change(i, colour));
    }
    const double noise = kTolerance * explained +
                         64 * cell::kRoundoff * std::fabs(pool_.jacobian_items.result(first_, i));
    return all_changes > explained + noise ||
           std::fabs(change(i, tables_.colours) - predicted) > noise + curvature;
  }

  const Pool& pool_;
  const JacobianTables& tables_;
  int slot_, first_;
};

}  // namespace sungpu::integrator

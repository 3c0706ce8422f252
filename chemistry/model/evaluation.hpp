// What the evaluations of a gas and of a network have in common.
//
// Each cell is evaluated by one *team* of threads, which is one thread on the CPU and part of a
// thread block on the GPU. A team has these members:
//
//   for_each(count, visit)       calls visit(k) for this thread's share of all k < count
//   stream<n>(count, load, use)  calls use(k, load(k)) for that share, with n loads under way
//   after(count)                 returns the team, rotated to begin where a loop of `count` ended
//   sync()                       waits for all threads of the team
//   walk(quad, end, visit)       calls visit(*quad) for each Quad up to `end`, in one thread
//   read(element)                returns an element of a table
//   kHasBurke                    false leaves out the code for Burke's rule
//   kHasOwnSums                  says whether it has the SortedSums `production`
//   set_species_rows(model, slopes, cell, scale)
//                                sets the Jacobian's entries in the species' rows, times `scale`,
//                                and does not wait; `slopes` has room for the entries' parts
//
// Each sum is formed by one thread in a fixed order, so the results are identical for every size of
// team. The numbers are doubles, or have a lane for each of several cells.
#pragma once

#include "chemistry/model/cells.hpp"
#include "chemistry/model/model.hpp"

namespace sungpu::kinetics {

enum class Quantity { rates, jacobian };

// Adds a quad's terms to `sum`, where value(index) returns the numbers that are weighted.
template <class Number, class Value>
SUNGPU_HOST_DEVICE void add_terms(Number& sum, const Quad& quad, const Value& value) {
  for (int term = 0; term < Quad::kTerms; ++term) {
    sum = sum + quad.weight[term] * value(quad.index[term]);
  }
}

// Returns sum k of `sums`.
template <class Team, class Value>
SUNGPU_HOST_DEVICE auto weighted_sum(const Sums<Pointer>& sums, int k, const Value& value) {
  decltype(1.0 * value(0)) result = 0;
  Team::walk(sums.quads + sums.start[k], sums.quads + sums.start[k + 1],
             [&](const Quad& quad) { add_terms(result, quad, value); });
  return result;
}

template <class Team, class Cell>
class Evaluation {
 protected:
  using Real = typename Cell::Real;

  SUNGPU_HOST_DEVICE Evaluation(const ModelView& tables, const Team& own_team, const Cell& item)
      : model_(tables), team_(own_team), cell_(item) {}

  // Calls visit(k) for every k < count, with the calls divided among the team's threads, and then
  // waits until all of those threads have finished.
  template <class Visit>
  SUNGPU_HOST_DEVICE void each(int count, const Visit& visit) const {
    team_.for_each(count, visit);
    team_.sync();
  }

  SUNGPU_HOST_DEVICE static Real sum(const Sums<Pointer>& sums, int k, const Real* values) {
    return weighted_sum<Team>(sums, k,
                              [values](int index) -> const Real& { return values[index]; });
  }

  // The first function forms all pieces, and the second then returns sum k.
  SUNGPU_HOST_DEVICE void sum_pieces(const LongSums<Pointer>& sums, const Real* values,
                                     Real* pieces) const {
    each(sums.count, [&](int p) { pieces[p] = sum(sums.pieces, p, values); });
  }
  SUNGPU_HOST_DEVICE static Real join_pieces(const LongSums<Pointer>& sums, int k,
                                             const Real* pieces) {
    Real result = 0;
    const int end = sums.first_piece[k + 1];
    for (int p = sums.first_piece[k]; p < end; ++p) result += pieces[p];
    return result;
  }

  // These two functions do the same for the production of the species.
  SUNGPU_HOST_DEVICE void sum_production(const Real* progress, Real* pieces) const {
    if constexpr (Team::kHasOwnSums) {
      team_.production.evaluate(progress, [=](int k, const Real& sum) { pieces[k] = sum; });
    } else {
      sum_pieces(model_.production, progress, pieces);
    }
  }
  SUNGPU_HOST_DEVICE Real production(int k, const Real* pieces) const {
    if constexpr (Team::kHasOwnSums) {
      return pieces[k];
    } else {
      return join_pieces(model_.production, k, pieces);
    }
  }

  // Sets the results to the rates of progress, in the mechanism's order.
  SUNGPU_HOST_DEVICE void set_progress(const Real* progress) const {
    each(model_.size.listed_reactions, [&](int listed) {
      const int r = model_.sorted_reaction[listed];
      cell_.set(listed, r < 0 ? Real(0) : progress[r]);
    });
  }

  const ModelView& model_;
  const Team& team_;
  Cell cell_;
};

}  // namespace sungpu::kinetics

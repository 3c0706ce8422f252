// One slot's turn in a round, for both back ends: it gives the slot's state machine the answer to
// its request, refills the slot if its cell finishes, and posts the next request on the lists.
#pragma once

#include <sungpu/cell/integration.hpp>
#include <type_traits>

#include "core/team.hpp"
#include "integrator/jacobians.hpp"
#include "integrator/pool.hpp"
#include "queued/block_pool.hpp"

namespace sungpu::integrator {

// What the work of one call needs, apart from the pool.
struct Job {
  cell::Problem problem;
  cell::Cells cells;
  JacobianTables jacobians;
  Queue queue;
};

struct Round {
  int number;
  bool fills;        // whether it is the first, in which every slot takes a cell
  int next_serves;   // the kinds of request that the next round serves; the others are held back
  bool factors_lag;  // whether factors are ready only in the round after their own
  bool cancels;
};

// The kinds of request that are served together.
inline constexpr int kOfRates = cell::request::kRates | cell::request::kLaterRates;
inline constexpr int kOfMatrices = cell::request::kJacobian | cell::request::kFactors;

// Returns how many places one request takes on a list. A slot may make two requests for rates.
SUNGPU_INLINE int places_on(int list, const SlotShape& shape) {
  return list == kJacobians ? shape.jacobian_items : list == kEvents ? cell::kSamples : 1;
}

// The Workspace of <sungpu/cell/context.hpp> for a slot.
template <class Team, bool Full = true>
struct SlotWorkspace {
  static constexpr bool kFull = Full;
  static constexpr int kStages = 0;

  template <class Visit>
  SUNGPU_INLINE void each(const Visit& visit) const {
    Team::for_each(0, n, visit);
  }
  template <class Visit>
  SUNGPU_INLINE static void each_of(int count, const Visit& visit) {
    Team::for_each(0, count, visit);
  }
  template <class Term>
  SUNGPU_INLINE double total(const Term& term) const {
    return Team::sum_of(n, term);
  }
  template <class Body>
  SUNGPU_INLINE static void with_order(int order, const Body& body) {
    Team::template with_constant<1, cell::Bdf<SlotWorkspace>::kMostOrder>(order, body);
  }
  template <class Body>
  SUNGPU_INLINE static void with_stage(int stage, const Body& body) {
    // The full logic's loops do not vectorise in any case.
    Full ? body(stage)
         : Team::template with_constant<0, cell::Tableau::kMostStages - 1>(stage, body);
  }
  SUNGPU_INLINE static double sum(double value) { return Team::sum_over_group(value); }
  SUNGPU_INLINE static int best(double value, int index) {
    return Team::best({value, index}).index;
  }
  SUNGPU_INLINE static void sync() { Team::sync(); }
  SUNGPU_INLINE static bool leads() { return Team::leads(); }

  SUNGPU_INLINE double* vector(int k) const { return vectors + std::ptrdiff_t{k} * n; }
  SUNGPU_INLINE double* side() const { return side_vector; }

  SUNGPU_INLINE double rate(int i, bool later) const {
    return Team::rate(pool, state.rates_item + (later ? 1 : 0), i);
  }
  SUNGPU_INLINE double event(int sample, int e) const {
    return pool.events.result(state.events_item + sample, e);
  }
  SUNGPU_INLINE bool factored() const { return has_factors(status); }
  SUNGPU_INLINE bool takes_differences() const { return pool.shape.jacobian_items > 1; }
  SUNGPU_INLINE double jacobian(int entry) const { return pool.jacobian(slot)[entry]; }
  SUNGPU_INLINE bool jacobian_is_finite() const {
    double faults = 0;
    Team::for_each(0, pool.shape.entries, [&](int entry) { faults += 0 * jacobian(entry); });
    return sum(faults) == 0;
  }

  const Pool& pool;
  const Slot& state;
  int slot, n;
  int status;  // of the slot's factors
  double* vectors;
  double* side_vector;
};

// A turn consists of form_side(), one or two solves, conclude(), plan() and post(). Between the
// last two, the caller claims places on the lists.
//
// Besides the functions of core/team.hpp, `Team` has the following. Other teams may call the first
// two at the same time:
//
//   take_ticket(counters)             adds one to the tickets, and returns their old number
//   hand_in(counters, totals, tally)  counts a finished cell and its work
//   sum_of(count, term)               returns the sum of term(k) over all k < count
//   with_constant<a, b>(k, body)      calls body(k) for a <= k <= b, with a constant if that helps
//   post_point(pool, item, point)     makes `point` the state of an item of rates; it may be read
//                                     as late as the start of the next round
//   rate(pool, item, i)               returns result i of that item
template <class Team, template <class> class Method, bool Full = true>
class SlotTurn {
 public:
  using Workspace = SlotWorkspace<Team, Full>;

  // `state`, `vectors` and `side` are the slot's own, or copies that the caller writes back.
  SUNGPU_INLINE SlotTurn(const Job& job, const Pool& pool, int slot, Slot& state, int status,
                         double* vectors, double* side)
      : job_(job), pool_(pool), slot_(slot), state_(state), now_(state.now), work_{pool,
                                                                                   state,
                                                                                   slot,
                                                                                   pool.shape.n,
                                                                                   status,
                                                                                   vectors,
                                                                                   side} {}

  SUNGPU_INLINE bool is_answered(Round round) const {
    return !round.fills && !round.cancels && state_.unposted == 0 && !is_suspected();
  }

  // If this is false, the turn changes no vector. It then reads only those before cell::kHeld,
  // unless it samples events.
  SUNGPU_INLINE bool moves_on(Round round) const {
    return round.fills || round.cancels || is_answered(round);
  }

  // Returns how many of the slot's first vectors the turn may read or change, apart from the
  // scratch vectors of non-negativity. Most turns of a Rosenbrock method only store a stage.
  SUNGPU_INLINE int vectors_in_use(Round round) const {
    if constexpr (std::is_same_v<Method<Workspace>, cell::Rosenbrock<Workspace>>) {
      const int stages = job_.problem.tableau.stages;
      const bool is_inner = is_answered(round) && now_.phase == cell::Phase::stepping &&
                            work_.factored() && now_.iteration + 1 < stages;
      return Method<Workspace>::vectors_until(is_inner ? now_.iteration : stages);
    } else {
      return Method<Workspace>::kVectors;
    }
  }

  // After conclude(), calls visit(first, count) for ranges that hold every vector that the turn has
  // changed and that is still needed. `in_use` is what vectors_in_use() returned before.
  template <class Visit>
  SUNGPU_INLINE void for_each_change(int in_use, const Visit& visit) const {
    const bool steps = now_.phase == cell::Phase::stepping;
    if (steps && now_.iteration > 0) {
      visit(cell::kPoint, 1);
      visit(Method<Workspace>::changed_before(now_.iteration), 1);
    } else {
      visit(0, steps ? Method<Workspace>::kVectorsOfAttempt : in_use);
    }
  }

  SUNGPU_INLINE bool needs_solve(Round round) const {
    return is_answered(round) && integration().needs_solve();
  }
  SUNGPU_INLINE bool solves_twice() const { return integration().solves_twice(); }
  SUNGPU_INLINE void form_side() const { integration().form_side(); }
  SUNGPU_INLINE void form_second_side() const { integration().form_second_side(); }

  // Returns whether the slot still holds a cell.
  SUNGPU_INLINE bool conclude(Round round, cell::Totals& totals) {
    if (!moves_on(round)) {
      if (is_suspected()) state_.unposted = now_.request;
      return true;
    }
    cell::Next next = cell::Next::wait;
    if (is_answered(round)) {
      const bool has_factored = (now_.request & cell::request::kFactors) != 0;
      if (has_factored && work_.status == block_status::kRepaired) ++now_.tally.repairs;
      next = integration().react();
    }
    forget_suspicion();
    if (round.fills) now_.phase = cell::Phase::finished;

    for (bool has_cell = !round.fills;; has_cell = true) {
      if (has_cell) {
        integration().carry_on(next, round.cancels);
        if (!integration().finished()) break;
        Team::hand_in(*job_.queue.counters, totals, now_.tally);
      }
      const long long index = job_.queue.cell_of(Team::take_ticket(*job_.queue.counters));
      if (index >= job_.cells.count) return false;
      next = integration().take(index);
    }
    state_.unposted = now_.request;
    return true;
  }

  // Returns what the slot adds to the lengths of the next round's lists.
  SUNGPU_INLINE Counts plan(Round round) const {
    namespace request = cell::request;
    const int refused = state_.unposted & ~round.next_serves;
    const bool is_held = (refused & kOfMatrices) != 0 || is_suspected();
    int due = is_held ? 0 : state_.unposted & round.next_serves;
    if (round.factors_lag && (due & request::kFactors) != 0) due &= kOfMatrices;

    const auto amount = [&](int what, List list) {
      return (due & what) != 0 ? places_on(list, pool_.shape) : 0;
    };
    Counts amounts{};
    amounts[kActive] = 1;
    amounts[kWaiting] = is_held ? 1 : 0;
    amounts[kRates] = amount(request::kRates, kRates) + amount(request::kLaterRates, kRates);
    amounts[kJacobians] = amount(request::kJacobian, kJacobians);
    amounts[kFactors] = amount(request::kFactors, kFactors);
    amounts[kEvents] = Full ? amount(request::kEvents, kEvents) : 0;
    return amounts;
  }

  // `first` holds the places that have been claimed for those amounts.
  SUNGPU_INLINE void post(Round round, const Counts& amounts, const Counts& first) {
    if (Team::leads()) pool_.active_in(round.number + 1)[first[kActive]] = slot_;
    if (amounts[kJacobians] > 0) post_jacobian(first[kJacobians]);
    if (amounts[kFactors] > 0) post_factors(pool_.to_factor_in(round.number + 1)[first[kFactors]]);
    if (amounts[kRates] > 0) post_rates(first[kRates], amounts[kRates]);
    if constexpr (Full) {
      if (amounts[kEvents] > 0) post_samples(first[kEvents]);
    }
  }

 private:
  // As a member, it would point into this object, and keep all of that out of a GPU's registers.
  SUNGPU_INLINE auto integration() const {
    return cell::Integration<const Workspace, Method>({job_.problem, job_.cells, work_, now_});
  }

  SUNGPU_INLINE bool is_suspected() const {
    return job_.jacobians.by_differences() && pool_.suspicions[slot_] == Suspicion::raised;
  }
  SUNGPU_INLINE void forget_suspicion() const {
    if (!job_.jacobians.by_differences()) return;
    Team::sync();
    if (Team::leads()) pool_.suspicions[slot_] = Suspicion::none;
    Team::sync();
  }

  SUNGPU_INLINE void post_factors(int& place) {
    state_.unposted &= ~kOfMatrices;
    ++now_.tally.factorisations;
    if (!Team::leads()) return;
    place = slot_;
    pool_.scales[slot_] = -now_.scale;
  }

  SUNGPU_INLINE void label(const Items& items, int item, double time) const {
    items.cells[item] = static_cast<sunindextype>(job_.cells.first + now_.cell);
    items.times[item] = time;
  }

  SUNGPU_INLINE void post_point(int item, double time) const {
    if (Team::leads()) label(pool_.rates, item, time);
    Team::post_point(pool_, item, work_.vector(cell::kPoint));
  }

  SUNGPU_INLINE void post_rates(int first, int count) {
    state_.unposted = 0;
    state_.rates_item = first;
    now_.tally.evaluations += count;
    post_point(first, now_.time);
    if (count > 1) post_point(first + 1, now_.later_time);
  }

  SUNGPU_INLINE void post_jacobian(int first) {
    const Items& items = pool_.jacobian_items;
    const int count = pool_.shape.jacobian_items;
    ++now_.tally.jacobians;
    if (Team::leads()) pool_.to_differentiate[first / count] = slot_;
    Team::for_each(0, count, [&](int k) { label(items, first + k, now_.time); });
    const double* point = work_.vector(cell::kPoint);
    if (!job_.jacobians.by_differences()) {
      return work_.each([&](int i) { items.state(first, i) = point[i]; });
    }

    now_.tally.evaluations += count;
    double* increments = pool_.increments(slot_);
    work_.each([&](int j) {
      increments[j] =
          cell::increment_for(job_.problem, now_, point[j], work_.vector(cell::kWeight)[j]);
    });
    Team::sync();
    for (int j = 0; j < pool_.shape.n; ++j) {
      Team::for_each(0, count, [&](int k) {
        items.state(first + k, j) = point[j] + share_in_item(job_.jacobians, k, j) * increments[j];
      });
    }
  }

  SUNGPU_INLINE void post_samples(int first) {
    state_.unposted = 0;
    state_.events_item = first;
    Team::sync();
    const auto logic = integration();
    logic.sample([&](int m, int i, double value) { pool_.events.state(first + m, i) = value; });
    Team::for_each(0, cell::kSamples,
                   [&](int m) { label(pool_.events, first + m, logic.time_of_sample(m)); });
  }

  const Job& job_;
  const Pool& pool_;
  int slot_;
  Slot& state_;
  cell::Progress& now_;
  Workspace work_;
};

}  // namespace sungpu::integrator

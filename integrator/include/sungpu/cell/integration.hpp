// The course of one cell from its start to its end, as a state machine.
//
// The machine never evaluates or factors anything itself. It leaves a request in its Progress, and
// a *driver* serves the requests of many cells at once:
//
//   carry_on(take(cell));
//   while (!finished()) {
//     serve Progress::request;
//     if (needs_solve()) form_side(), and solve in place for Workspace::side();
//     if (needs_solve() && solves_twice()) form_second_side(), and solve again;
//     carry_on(react());
//   }
//
// Nothing in it depends on another cell, or on when a request is served.
#pragma once

#include <sungpu/cell/bdf.hpp>
#include <sungpu/cell/bridge.hpp>
#include <sungpu/cell/consistency.hpp>
#include <sungpu/cell/events.hpp>
#include <sungpu/cell/first_step.hpp>
#include <sungpu/cell/non_negative.hpp>
#include <sungpu/cell/rosenbrock.hpp>
#include <sungpu/cell/setbacks.hpp>

namespace sungpu::cell {

template <class Workspace, template <class> class Method>
class Integration {
 public:
  SUNGPU_INLINE explicit Integration(const Context<Workspace>& context)
      : c_(context),
        problem_(context.problem),
        cells_(context.cells),
        work_(context.work),
        now_(context.now),
        method_(context) {}

  SUNGPU_INLINE bool finished() const { return now_.phase == Phase::finished; }
  SUNGPU_INLINE Method<Workspace>& method() { return method_; }

  SUNGPU_INLINE Next take(long long cell) {
    now_ = {};
    now_.cell = cell;
    if (cells_.skip == nullptr || cells_.skip[cell] == 0) return Next::start;
    report(start_time());
    return Next::wait;
  }

  SUNGPU_INLINE bool needs_solve() const {
    const bool for_start = c_.has_mass() && (now_.request & request::kEvents) == 0;
    return (now_.phase == Phase::stepping || for_start) && work_.factored();
  }

  SUNGPU_INLINE bool solves_twice() const {
    return now_.phase == Phase::stepping && method_.solves_twice();
  }

  // These two change no scalar.
  SUNGPU_INLINE void form_side() const {
    now_.phase == Phase::stepping ? method_.form_side() : Consistency<Workspace>(c_).form_side();
  }
  SUNGPU_INLINE void form_second_side() const { method_.form_second_side(); }

  // Takes in the answer to the request.
  SUNGPU_INLINE Next react() {
    if (now_.phase == Phase::stepping) return method_.take_solution();
    if constexpr (Workspace::kFull) {
      if (now_.phase == Phase::scanning) return EventSearch<Workspace>(c_).take_samples();
      if (now_.phase == Phase::jumping) return take_jump();
      if (now_.phase == Phase::linearising) return Consistency<Workspace>(c_).take_newton_step();
      if (now_.phase == Phase::damping) return Consistency<Workspace>(c_).judge_fraction();
    }
    return react_before_first_step();
  }

  SUNGPU_INLINE Next react_before_first_step() {
    if (c_.has_mass() && Consistency<Workspace>(c_).is_of_higher_index()) {
      return c_.finish(status::kSingular);
    }
    const FirstStep<Workspace> first(c_);
    const Next next = now_.phase == Phase::sloping ? first.take_slope() : first.take_probe();
    if (next == Next::attempt) method_.begin();
    return next;
  }

  // Goes on until the cell has made a request or has finished. If `cancel` is set, it finishes.
  SUNGPU_INLINE void carry_on(Next next, bool cancel = false) {
    do {
      if (next == Next::accept) next = accept();
      if (next == Next::complete) next = complete();
      if (next == Next::retry) next = setbacks().retry();
      if (next == Next::start) next = start();
      if (next == Next::leave) next = leave();
      if (next == Next::linearise) next = Consistency<Workspace>(c_).linearise();
      if (next == Next::depart) next = depart();
      if (next == Next::attempt) next = attempt();
      if (cancel && next == Next::wait && !finished()) next = c_.finish(status::kCancelled);
      if (next == Next::finish) next = finish();
    } while (Workspace::kFull && next != Next::wait);
  }

  // The part of carry_on() that leads from one attempt to the next between two landings, for a
  // plain problem and a method that lands on outputs. It returns Next::wait if it has made that
  // attempt, and otherwise what carry_on() must go on with. A loop around it is far shorter.
  SUNGPU_INLINE Next step_on(Next next) {
    if (next == Next::accept && !now_.lands) {
      count_step();
      take_step();
      add_to_elapsed(now_.step);
      next = setbacks().check_headway();
    } else if (next == Next::retry) {
      next = setbacks().retry();
    }
    return next == Next::attempt ? attempt() : next;
  }

  // Returns the time of one of the events' samples. At a jump, the first sample lies before it, and
  // the others after it.
  SUNGPU_INLINE double time_of_sample(int m) const {
    if (now_.phase != Phase::jumping) return c_.time_after(fraction_of_sample(now_, m) * now_.step);
    return m == 0 ? nextafter(now_.origin, start_time()) : now_.earliest;
  }

  // Calls visit(m, i, value) for this thread's share of the samples m and the unknowns i that the
  // events read. The team must be synchronised.
  template <class Visit>
  SUNGPU_INLINE void sample(const Visit& visit) const {
    const int* listed = problem_.event_unknowns;
    const auto visit_all = [&](const auto& value) {
      const int unknowns = listed != nullptr ? problem_.event_unknown_count : problem_.n;
      work_.each_of(unknowns * kSamples, [&](int k) {
        const int m = k % kSamples, i = listed != nullptr ? listed[k / kSamples] : k / kSamples;
        visit(m, i, value(m, i));
      });
    };
    if (now_.phase == Phase::jumping) {
      return visit_all([&](int m, int i) { return work_.vector(m == 0 ? kHeld : kState)[i]; });
    }
    const auto state_at = states_for_events();
    visit_all([&](int m, int i) { return state_at(fraction_of_sample(now_, m), i); });
  }

 private:
  // Returns a function that gives unknown i at a fraction of the step that has passed. It is exact
  // at both ends, which are all that a method that lands on outputs needs without events.
  SUNGPU_INLINE auto states_of_step() const {
    constexpr bool kInterpolates = Workspace::kFull || !Method<Workspace>::kLandsOnOutputs;
    return [this, between = method_.interpolant()](double fraction, int i) -> double {
      if (fraction <= 0) return work_.vector(kState)[i];
      return fraction < 1 && kInterpolates ? between(fraction, i) : +work_.vector(kPoint)[i];
    };
  }

  SUNGPU_INLINE auto states_for_events() const {
    return [this, state_at = states_of_step()](double fraction, int i) -> double {
      return Bridge<Workspace>(c_).path(fraction, i, state_at(fraction, i));
    };
  }

  template <class States>
  SUNGPU_INLINE void interpolate_into_side(const States& state_at, double fraction) const {
    work_.each([&](int i) { work_.side()[i] = state_at(fraction, i); });
  }

  SUNGPU_INLINE Setbacks<Workspace> setbacks() const { return Setbacks<Workspace>(c_); }

  SUNGPU_INLINE double start_time() const {
    return cells_.t0 != nullptr ? cells_.t0[now_.cell] : cells_.common_t0;
  }
  SUNGPU_INLINE double end_time() const {
    return cells_.t1 != nullptr ? cells_.t1[now_.cell] : cells_.common_t1;
  }
  SUNGPU_INLINE double& given(int i) const { return cells_.y[cells_.at(now_.cell, i, n())]; }
  SUNGPU_INLINE long long n() const { return problem_.n; }
  SUNGPU_INLINE bool keeps_sign() const { return Workspace::kFull && problem_.has_non_negative; }

  SUNGPU_INLINE static int count_before(const double* times, int count, double time) {
    int first = 0;
    while (first < count) {
      const int middle = first + (count - first) / 2;
      if (times[middle] < time) {
        first = middle + 1;
      } else {
        count = middle;
      }
    }
    return first;
  }

  // Loads the cell. The caller's state is not written before the cell finishes.
  SUNGPU_INLINE Next start() {
    now_.origin = start_time();
    now_.elapsed = now_.elapsed_low = 0;
    now_.moved = false;
    now_.phase = Phase::sloping;
    now_.atol_scale = cells_.atol_scale != nullptr ? cells_.atol_scale[now_.cell] : 1;
    now_.next_stop = count_before(problem_.stop_times, problem_.stop_count, now_.origin);
    now_.next_output = count_before(problem_.output_times, problem_.output_count, now_.origin);
    const double step = cells_.step != nullptr ? cells_.step[now_.cell] : 0;
    now_.wanted_step = step > 0 && is_finite(step) ? step : 0;
    if constexpr (Workspace::kFull) EventSearch<Workspace>(c_).clear_records();

    const double span = end_time() - now_.origin;
    double faults = 0 * span + 0 * now_.atol_scale;
    work_.each([&](int i) {
      faults += 0 * (work_.vector(kHeld)[i] = work_.vector(kState)[i] = given(i));
    });
    if (is_nan(work_.sum(faults))) return c_.finish(status::kNotFinite);
    return span < 0 || now_.atol_scale < 0 ? c_.finish(status::kBadInput) : Next::leave;
  }

  // Starts the leg that begins at `origin`.
  SUNGPU_INLINE Next leave() {
    const double last = end_time();
    const auto next_stop = [&] {
      return now_.next_stop < problem_.stop_count ? problem_.stop_times[now_.next_stop]
                                                  : infinity();
    };
    now_.earliest = now_.origin;
    if (next_stop() == now_.origin && now_.origin < last) {
      give_doses(now_.next_stop++);
      now_.earliest = nextafter(now_.origin, last);
    }
    now_.latest = now_.end = lesser(next_stop(), last);
    if (next_stop() <= last) now_.latest = nextafter(now_.end, now_.origin);

    now_.status = now_.failures = now_.iteration = now_.futile_attempts = 0;
    now_.steps_left = problem_.most_steps;
    if (!c_.has_mass()) return Next::depart;
    c_.update_weights();
    return Next::linearise;
  }

  SUNGPU_INLINE void give_doses(long long stop) const {
    work_.each([&](int i) {
      const long long k = stop * n() + i;
      double& state = work_.vector(kState)[i];
      if (problem_.doses != nullptr) state += problem_.doses[k];
      if (cells_.doses != nullptr) {
        state += cells_.doses[cells_.at(now_.cell, k, problem_.stop_count * n())];
      }
    });
  }

  // Goes on from a consistent state at the start of a leg.
  SUNGPU_INLINE Next depart() {
    c_.update_weights();
    for (; has_output() && next_output_time() == now_.origin; ++now_.next_output) {
      work_.each([&](int i) { output(i) = work_.vector(kState)[i]; });
    }
    now_.jacobian_age = Progress::kNoJacobian;
    if (now_.end > now_.origin && setbacks().asks_too_much()) {
      return c_.finish(status::kStepTooSmall);
    }
    now_.bridges = false;
    if (has_jumped()) return c_.wait_for(request::kEvents, Phase::jumping);
    if (c_.has_events() && c_.has_mass()) Bridge<Workspace>(c_).begin();
    if (now_.end > now_.origin) return FirstStep<Workspace>(c_).ask_for_slope();
    c_.copy(kHeld, kState);
    return c_.finish(status::kDone);
  }

  // Whether the cell is leaving a stop, across which an event's function may jump through zero. The
  // state with which a DAE starts may be a mere guess, and is not compared with.
  SUNGPU_INLINE bool has_jumped() const {
    return c_.has_events() && now_.earliest > now_.origin && now_.failures == 0 &&
           !(c_.has_mass() && now_.origin == start_time());
  }

  // A cell that stops here has had its doses, so its time is the one just after the stop.
  SUNGPU_INLINE Next take_jump() const {
    if (!EventSearch<Workspace>(c_).take_jump()) return FirstStep<Workspace>(c_).ask_for_slope();
    now_.origin = now_.earliest;
    c_.copy(kHeld, kState);
    return Next::finish;
  }

  // Fits the wanted step into its limits. A step is stretched a little if it then lands.
  SUNGPU_INLINE Next attempt() {
    if (now_.steps_left <= 0) return c_.finish(status::kTooManySteps);
    now_.wanted_step = greater(lesser(now_.wanted_step, problem_.most_step), problem_.least_step);
    const double left = c_.distance_to(target());
    now_.lands = left <= lesser(1.05 * now_.wanted_step, (1 + 1e-9) * problem_.most_step);
    now_.step = now_.lands ? left : now_.wanted_step;
    return method_.attempt();
  }

  SUNGPU_INLINE double target() const {
    const bool to_output = Method<Workspace>::kLandsOnOutputs && has_output();
    return to_output ? next_output_time() : now_.end;
  }

  SUNGPU_INLINE Next accept() {
    now_.high = 1;
    if constexpr (Workspace::kFull) {
      if (keeps_sign() && !now_.relaxed && !keep_sign_of_step()) return reject_sign();
      if (c_.has_events()) return EventSearch<Workspace>(c_).begin();
    }
    return Next::complete;
  }

  SUNGPU_INLINE bool keep_sign_of_step() {
    double* point = work_.vector(kPoint);
    work_.each([&](int i) { work_.side()[i] = point[i]; });
    if (!keep_sign(point)) return false;
    work_.each([&](int i) { method_.absorb(i, point[i] - work_.side()[i]); });
    setbacks().count_sound_step();
    return true;
  }

  // A shorter step overdraws less, and a new Jacobian may offer the direction that was lacking. A
  // cell that this does not help starts again without the constraint; see finish().
  SUNGPU_INLINE Next reject_sign() {
    if (setbacks().keeps_overdrawing()) return c_.finish(status::kStepTooSmall);
    now_.jacobian_age = Progress::kNoJacobian;
    method_.beware_of_signs();
    return c_.reject(status::kStepTooSmall, 0.25F);
  }

  // Takes the fraction `high` of an accepted step, which is all of it unless an event stops the
  // cell.
  SUNGPU_INLINE Next complete() {
    count_step();
    const double landing = target() - now_.origin;
    if (has_output()) write_outputs();
    if (c_.has_events() && now_.status > 0) return stop_at_event();

    take_step();
    if (now_.lands) {
      now_.elapsed = landing;
      now_.elapsed_low = 0;
      if (landing == now_.end - now_.origin) return arrive();
    } else {
      add_to_elapsed(now_.step);
    }
    return setbacks().check_headway();
  }

  SUNGPU_INLINE void count_step() const {
    ++now_.tally.steps;
    --now_.steps_left;
  }

  SUNGPU_INLINE void take_step() {
    method_.commit();
    if (c_.has_mass() && now_.bridges) Bridge<Workspace>(c_).take_step();
    work_.each([&](int i) {
      const double state = work_.vector(kState)[i] = work_.vector(kPoint)[i];
      work_.vector(kWeight)[i] = c_.weight_at(i, state);
    });
    now_.moved = true;
    now_.failures = 0;
    now_.jacobian_age = lesser(now_.jacobian_age + 1, +Progress::kNoJacobian);
  }

  // Adds without losing the rounding error (Knuth's two-sum).
  SUNGPU_INLINE void add_to_elapsed(double step) const {
    const double added = step + now_.elapsed_low, sum = now_.elapsed + added;
    const double taken = sum - now_.elapsed;
    now_.elapsed_low = (now_.elapsed - (sum - taken)) + (added - taken);
    now_.elapsed = sum;
  }

  SUNGPU_INLINE Next stop_at_event() {
    interpolate_into_side(states_for_events(), now_.high);
    work_.each([&](int i) { work_.vector(kState)[i] = work_.side()[i]; });
    now_.origin = c_.time_after(now_.high * now_.step);
    now_.elapsed = now_.elapsed_low = 0;
    now_.moved = true;
    return Next::finish;
  }

  SUNGPU_INLINE Next arrive() {
    now_.origin = now_.end;
    now_.elapsed = 0;
    if (now_.end == end_time()) return c_.finish(status::kDone);
    c_.hold_state();
    return Next::leave;
  }

  SUNGPU_INLINE double next_output_time() const { return problem_.output_times[now_.next_output]; }

  // Whether an output time is left in this leg. One at a stop belongs to the leg that starts there.
  SUNGPU_INLINE bool has_output() const {
    if (now_.next_output >= problem_.output_count) return false;
    const double time = next_output_time();
    return time < now_.end || (time == now_.end && time == end_time());
  }

  SUNGPU_INLINE double& output(int i) const {
    return cells_
        .outputs[cells_.at(now_.cell, now_.next_output * n() + i, problem_.output_count * n())];
  }

  SUNGPU_INLINE void write_outputs() {
    for (; has_output(); ++now_.next_output) {
      const double distance = c_.distance_to(next_output_time());
      if (distance > now_.high * now_.step) break;
      interpolate_into_side(states_of_step(), distance / now_.step);
      if (!keep_sign(work_.side())) keep_sign_by_chord(distance / now_.step);
      work_.each([&](int i) { output(i) = work_.side()[i]; });
      now_.steps_left = problem_.most_steps;
    }
  }

  // An old Jacobian may have no column that corrects an interpolated state. The straight line
  // between the ends of the step keeps both the signs and the invariants, so it serves instead.
  SUNGPU_INLINE void keep_sign_by_chord([[maybe_unused]] double fraction) {
    if constexpr (Workspace::kFull) {
      interpolate_into_side(states_of_step(), fraction);
      NonNegative<Workspace>(c_, Method<Workspace>::kVectors, work_.side())
          .pull_towards([&](int i) {
            return (1 - fraction) * work_.vector(kState)[i] + fraction * work_.vector(kPoint)[i];
          });
      keep_sign(work_.side());
    }
  }

  // Returns false if the values could not be corrected soundly; see NonNegative::enforce().
  // NOLINTNEXTLINE(readability-non-const-parameter): only a full workspace writes through it
  SUNGPU_INLINE bool keep_sign([[maybe_unused]] double* y) const {
    if constexpr (Workspace::kFull) {
      if (keeps_sign()) return NonNegative<Workspace>(c_, Method<Workspace>::kVectors, y).enforce();
    }
    return true;
  }

  // A cell that has not moved since a stop gets back its state before the doses. It can then be
  // resumed from the time that it has reached, which gives the doses again.
  SUNGPU_INLINE Next finish() {
    const bool failed = now_.status < 0;
    if (failed && now_.status != status::kCancelled && keeps_sign() && !now_.relaxed) {
      now_.relaxed = true;
      return Next::start;
    }
    if (now_.moved) keep_sign(work_.vector(kState));
    work_.each(
        [&](int i) { given(i) = now_.moved ? +work_.vector(kState)[i] : +work_.vector(kHeld)[i]; });
    for (; now_.next_output < problem_.output_count; ++now_.next_output) {
      work_.each([&](int i) { output(i) = not_a_number(); });
    }
    if (cells_.step != nullptr) {
      const double step = failed ? 0 : now_.moved ? method_.step_for_restart() : now_.wanted_step;
      if (work_.leads()) cells_.step[now_.cell] = step;
    }
    now_.tally.failed_cells = failed ? 1 : 0;
    report(now_.elapsed > 0 ? lesser(now_.origin + now_.elapsed, now_.end) : now_.origin);
    now_.phase = Phase::finished;
    return Next::wait;
  }

  SUNGPU_INLINE void report(double time) const {
    if (!work_.leads()) return;
    if (cells_.t_reached != nullptr) cells_.t_reached[now_.cell] = time;
    if (cells_.status != nullptr) cells_.status[now_.cell] = now_.status;
    if (cells_.evaluations != nullptr) cells_.evaluations[now_.cell] = now_.tally.evaluations;
  }

  const Context<Workspace> c_;
  const Problem& problem_;
  const Cells& cells_;
  Workspace& work_;
  Progress& now_;
  Method<Workspace> method_;
};

}  // namespace sungpu::cell

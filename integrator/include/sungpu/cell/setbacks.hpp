// Decides whether a cell tries again after a setback, or gives up, and with which cause.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

template <class Workspace>
class Setbacks {
 public:
  SUNGPU_INLINE explicit Setbacks(const Context<Workspace>& context)
      : c_(context), problem_(context.problem), work_(context.work), now_(context.now) {}

  // Goes on from a rejected attempt, whose cause is in `status`.
  SUNGPU_INLINE Next retry() const {
    ++now_.tally.rejected_steps;
    if (has_met_barrier()) ++now_.futile_attempts;
    const bool hopeless = ++now_.failures > kMostFailures || now_.step <= problem_.least_step ||
                          !(now_.wanted_step > 1e-300);
    if (hopeless) return give_up(now_.status);
    if (asks_too_much()) return c_.finish(status::kStepTooSmall);
    const bool stalls = now_.failures == kFailuresBeforeRestart && !time_stands_still();
    return c_.has_mass() && now_.moved && stalls ? restart() : Next::attempt;
  }

  // Goes on from an accepted step, unless the steps have been too small to get anywhere.
  SUNGPU_INLINE Next check_headway() const {
    if (now_.step >= kLeastHeadway * now_.elapsed) {
      now_.futile_attempts = 0;
      return Next::attempt;
    }
    if (now_.step < kResolution * now_.elapsed) ++now_.futile_attempts;
    if (now_.futile_attempts <= kMostFutileAttempts) return Next::attempt;
    return give_up(has_met_barrier() ? now_.status : +status::kStepTooSmall);
  }

  // Returns whether the tolerances are below the rounding of the state, so that only steps too
  // small to change it would pass.
  SUNGPU_INLINE bool asks_too_much() const {
    if (problem_.rtol >= kRoundoff) return false;
    return c_.rough_error_norm([&](int i) { return kRoundoff * work_.vector(kState)[i]; }) > 1;
  }

  // Counts a step that left an unknown too far below zero. It returns true if that keeps happening
  // while the steps stay tiny, which shows that the equations themselves lead there.
  SUNGPU_INLINE bool keeps_overdrawing() const {
    constexpr int kStepsToForget = 16, kMostRecent = 50;
    if (now_.step < 1e-2 * now_.elapsed) now_.sign_failures += kStepsToForget;
    return now_.sign_failures > kMostRecent * kStepsToForget;
  }
  SUNGPU_INLINE void count_sound_step() const {
    now_.sign_failures = greater(now_.sign_failures - 1, 0);
  }

 private:
  // A step may shrink by a factor of 4^60 before its cell gives up.
  static constexpr int kMostFailures = 60;
  static constexpr int kFailuresBeforeRestart = 6;

  // The two doubles of the time resolve a step of this fraction of it. A late ignition takes
  // thousands of steps that one double would lose, but only a singularity needs many that are
  // smaller still.
  static constexpr double kResolution = 0x1p-100;
  static constexpr int kMostFutileAttempts = 100;

  // A step of this fraction of the time shows that the failures before it were not futile.
  static constexpr double kLeastHeadway = 1e-9;

  SUNGPU_INLINE bool time_stands_still() const { return now_.step < kRoundoff * now_.elapsed; }

  // A cell would creep towards a state that gives NaN for ever, in steps too small to change it.
  SUNGPU_INLINE bool has_met_barrier() const {
    return now_.status == status::kNotFinite || now_.status == status::kSingular;
  }

  // What the last step has left unsolved of an algebraic equation does not shrink with the next
  // step's size. The cell therefore solves those equations again, and goes on as from a stop.
  SUNGPU_INLINE Next restart() const {
    c_.hold_state();
    now_.iteration = 0;
    return Next::linearise;
  }

  // A solution that overflows while the time stands still has blown up.
  SUNGPU_INLINE Next give_up(int cause) const {
    double size = 0;
    work_.each([&](int i) { size += fabs(work_.vector(kState)[i]); });
    const bool blown_up = time_stands_still() && work_.sum(size) > 1e100;
    return c_.finish(blown_up ? +status::kStepTooSmall : cause);
  }

  const Context<Workspace> c_;
  const Problem& problem_;
  Workspace& work_;
  Progress& now_;
};

}  // namespace sungpu::cell

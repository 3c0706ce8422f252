// A stiffly accurate Rosenbrock method (Hairer and Wanner, Solving Ordinary Differential Equations
// II, sections IV.7 and VI.4). Tableau in problem.hpp gives the formulas.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

template <class Workspace>
class Rosenbrock {
 public:
  static constexpr int kMostStages =
      Workspace::kStages > 0 ? Workspace::kStages : Tableau::kMostStages;
  static constexpr int kVectors = kFirstOfMethod + 1 + Tableau::kMostStages;
  static constexpr int kChangeByTime = kFirstOfMethod;  // the vector that holds h df/dt

  // Returns how many of the vectors a step has used after the turn that begins with this stage.
  SUNGPU_INLINE static int vectors_until(int stage) {
    return lesser(kChangeByTime + 2 + greater(stage, 1), +kVectors);
  }

  // A turn that leads to an attempt needs only the vectors before the first of these later on. One
  // that leads to a further stage changes only kPoint and the second.
  static constexpr int kVectorsOfAttempt = kFirstOfMethod;
  SUNGPU_INLINE static int changed_before(int stage) { return kChangeByTime + stage; }

  // The error estimate says nothing about the interpolation of stiff or algebraic unknowns, which a
  // step gets right at its end however long it is. Steps therefore end at the output times.
  static constexpr bool kLandsOnOutputs = true;

  SUNGPU_INLINE explicit Rosenbrock(const Context<Workspace>& context)
      : c_(context), work_(context.work), now_(context.now), tableau_(context.problem.tableau) {}

  SUNGPU_INLINE void begin() {
    now_.motion = 1;
    now_.last_error = 0;
  }

  // Asks for what the first stage needs. A step that is tried again keeps its Jacobian.
  SUNGPU_INLINE Next attempt() {
    c_.copy(kPoint, kState);
    now_.iteration = 0;
    now_.time = c_.time_after(0);
    now_.scale = tableau_.gamma * now_.step;
    int what = request::kRates | request::kFactors;
    if (now_.jacobian_age > 0) what |= request::kJacobian;
    now_.jacobian_age = 0;
    if (!c_.problem.autonomous) {
      // If f changes on the scale of a step, this interval balances the difference's truncation
      // error against the rounding of the time.
      const double span = greater(now_.step, fabs(now_.time));
      const double interval = 4 * sqrt(kRoundoff * span) * sqrt(now_.step);
      now_.later_time = c_.time_after(lesser(interval, now_.step));
      what |= request::kLaterRates;
    }
    return c_.wait_for(what, Phase::stepping);
  }

  SUNGPU_INLINE void form_side() const {
    work_.with_stage(lesser(now_.iteration, kMostStages - 1), [&](int stage) { form_side(stage); });
  }

  // A second stage with the first one's point needs no evaluation, and follows in the same turn.
  SUNGPU_INLINE bool solves_twice() const {
    return now_.iteration == 0 && Tableau::repeats_first_point(stages());
  }
  SUNGPU_INLINE void form_second_side() const {
    work_.each([&](int i) { k(0)[i] = work_.side()[i]; });
    if constexpr (Workspace::kFull) work_.sync();
    form_side(1);
  }

  SUNGPU_INLINE Next take_solution() {
    if (!work_.factored()) return reject_matrix();
    if (solves_twice()) ++now_.iteration;
    if (now_.iteration + 1 == stages()) return take_last_stage();
    work_.with_stage(now_.iteration++, [&](int stage) { take_stage(stage); });
    return c_.wait_for(request::kRates, Phase::stepping);
  }

  // The next four functions are the parts of those above. A driver that knows the method calls
  // them for each stage in turn, so that the stage is a constant.

  SUNGPU_INLINE void form_side(int stage) const {
    work_.each([&](int i) {
      const auto carried = [&](int j) { return combine(tableau_.carry[stage], stage, j, 0); };
      const double side = now_.scale * c_.rate(i);
      work_.side()[i] = stage == 0 ? side : side + c_.mass_times(i, carried);
    });
    if (stage == 0 && watches_for_poles()) {
      work_.each([&](int i) { work_.vector(kFirstRate)[i] = c_.rate(i); });
    }
    if (c_.problem.autonomous) return;

    double* change = work_.vector(kChangeByTime);
    if (stage == 0) {
      const double interval = now_.later_time - now_.time;
      const double factor = interval > 0 ? now_.step / interval : 0;
      work_.each([&](int i) { change[i] = factor * (c_.rate(i, true) - c_.rate(i)); });
    }
    const double share = now_.step * tableau_.drift[stage];
    work_.each([&](int i) { work_.side()[i] += share * change[i]; });
  }

  // Stores the solution of a stage that is not the last, and moves to the next stage's point.
  SUNGPU_INLINE void take_stage(int stage) {
    const int next = lesser(stage + 1, kMostStages - 1);
    const bool chained = next >= Tableau::first_chained(stages());
    work_.each([&](int i) {
      double& point = work_.vector(kPoint)[i];
      const double solution = k(stage)[i] = work_.side()[i];
      point = chained ? point + solution
                      : combine(tableau_.point[next], next, i, work_.vector(kState)[i]);
    });
    now_.time = c_.time_after(tableau_.time[next] * now_.step);
  }

  SUNGPU_INLINE Next take_last_stage() {
    const double* error = work_.side();
    double* point = work_.vector(kPoint);
    work_.each([&](int i) { point[i] += k(stages() - 1)[i] = error[i]; });
    const auto weighted = [&](int i) {
      const double size = greater(fabs(work_.vector(kState)[i]), fabs(point[i]));
      return error[i] * c_.weight_at(i, size) + 0 * point[i];
    };
    now_.error = c_.norm(c_.squares(weighted), c_.problem.error_share);
    if (is_nan(now_.error)) return c_.reject(status::kNotFinite, 0.25F);

    if (watches_for_poles() && has_crossed_pole()) return c_.reject(status::kStepTooSmall, 0.25F);

    // Events are looked for between the ends of a step. The interpolant's highest term then bounds
    // the step too, or an algebraic unknown could cross zero and come back unseen.
    if (c_.has_events() && c_.has_mass()) {
      const Tableau::Row& highest = tableau_.dense[tableau_.dense_rows - 1];
      const double bend = c_.error_norm([&](int i) { return combine(highest, stages(), i, 0); });
      now_.error = greater(static_cast<float>(kShareOfBend * bend), now_.error);
    }
    if (now_.error <= 1) return Next::accept;
    return c_.reject(status::kStepTooSmall, greater(growth(), now_.moved ? 0.2F : 1e-3F));
  }

  SUNGPU_INLINE Next reject_matrix() const { return c_.reject(c_.fault_of_matrix(), 0.25F); }

  // The method has no history that negative unknowns would concern.
  SUNGPU_INLINE static void absorb(int /*i*/, double /*change*/) {}
  SUNGPU_INLINE static void beware_of_signs() {}

  // Returns a function that gives unknown i at a fraction of the step that has just passed.
  SUNGPU_INLINE auto interpolant() const {
    return [this](double fraction, int i) {
      double bend = 0;
      SUNGPU_UNROLL
      for (int r = Tableau::kMostDenseRows - 1; r >= 0; --r) {
        bend = combine(tableau_.dense[r], stages(), i, bend * fraction);
      }
      const double start = work_.vector(kState)[i];
      return start + fraction * ((work_.vector(kPoint)[i] - start) + (1 - fraction) * bend);
    };
  }

  // Chooses the next step size. If the error is rising from step to step, it is expected to go on
  // rising (Gustafsson, 1994). A step that was cut short to land says little about the next one.
  SUNGPU_INLINE void commit() {
    float factor = lesser(growth(), now_.failures > 0 ? 1.0F : now_.moved ? 6.0F : 100.0F);
    if (now_.last_error > 0 && now_.failures == 0 && !now_.lands) {
      const float trend = inverse_root(rough_ratio(now_.error, now_.last_error), tableau_.order);
      factor = lesser(greater(growth() * trend * now_.last_ratio, 0.2F), factor);
    }
    now_.last_error = now_.lands ? 0 : greater(now_.error, 1e-2F);
    now_.last_ratio = factor;
    const double next = now_.step * factor;
    now_.wanted_step = now_.lands && factor >= 1 ? greater(next, now_.wanted_step) : next;
    if (work_.takes_differences()) {
      now_.motion = c_.rough_error_norm(
          [&](int i) { return work_.vector(kPoint)[i] - work_.vector(kState)[i]; });
    }
  }

  SUNGPU_INLINE double step_for_restart() const { return now_.wanted_step; }

 private:
  static constexpr int kFirstRate = kChangeByTime + 5;  // f at the start, after RODAS3's stages

  // The highest term is a pessimistic measure of the interpolant's error, being one order too low.
  static constexpr double kShareOfBend = 0.02;

  SUNGPU_INLINE int stages() const {
    return Workspace::kStages > 0 ? Workspace::kStages : tableau_.stages;
  }
  SUNGPU_INLINE double* k(int stage) const { return work_.vector(kChangeByTime + 1 + stage); }

  // Returns `sum` plus a combination of element i of the first `count` stages.
  SUNGPU_INLINE double combine(const Tableau::Row& weights, int count, int i, double sum) const {
    SUNGPU_UNROLL
    for (int j = 0; j < kMostStages; ++j) {
      if (j < count) sum += weights[j] * k(j)[i];
    }
    return sum;
  }

  // RODAS3 and its embedded method are both exact for y' = y^2. Its error estimate therefore lets a
  // step pass through the pole of a solution that blows up, and come back from minus infinity.
  SUNGPU_INLINE bool watches_for_poles() const { return stages() == 4; }

  // Across a simple pole, an unknown moves against its derivatives at both ends of the step, and
  // its mean slope is their geometric mean in size. Far beyond the pole, only rounding errors are
  // left of it.
  SUNGPU_INLINE bool has_crossed_pole() const {
    if constexpr (Workspace::kFull) work_.sync();
    const auto change = [&](int j) { return work_.vector(kPoint)[j] - work_.vector(kState)[j]; };
    double crossings = 0;
    work_.each([&](int i) {
      const double moved = c_.mass_times(i, change);
      const double first = work_.vector(kFirstRate)[i], last = c_.rate(i);
      if (!(first * moved < 0 && fabs(change(i)) * work_.vector(kWeight)[i] > 1)) return;
      const double ratio = (now_.step * first / moved) * (now_.step * last / moved);
      const bool vanished = fabs(work_.vector(kPoint)[i]) < 1e-6 * fabs(change(i));
      if (vanished || (ratio > 0.25 && ratio < 4)) ++crossings;
    });
    return work_.sum(crossings) > 0;
  }

  SUNGPU_INLINE float growth() const { return 0.9F * inverse_root(now_.error, tableau_.order); }

  const Context<Workspace> c_;
  Workspace& work_;
  Progress& now_;
  const Tableau& tableau_;
};

}  // namespace sungpu::cell

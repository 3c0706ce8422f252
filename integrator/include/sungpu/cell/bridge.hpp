// Keeps the path that the events see unbroken at the start of a DAE.
//
// That start solves what an earlier call has left unsolved of the algebraic equations. This small
// move could skip a root, or undo the one at which the cell has stopped. So the events' path starts
// from the state that was given, and closes its *gap* to the solution far more slowly than each
// unknown moves. While Progress::bridges is set, kHeld holds that path's point beside kState.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

template <class Workspace>
class Bridge {
 public:
  SUNGPU_INLINE explicit Bridge(const Context<Workspace>& context)
      : c_(context), work_(context.work), now_(context.now) {}

  // A gap that is wider than a step's error can be shows that the cell was given a guess, through
  // which it has never passed. A cell that restarts after failures always had a true state.
  SUNGPU_INLINE void begin() const {
    const double squares =
        work_.total([&](int i) { return square(gap(i) * work_.vector(kWeight)[i]); });
    now_.bridges =
        squares > 0 && (now_.failures > 0 || squares <= c_.problem.n * square(kWidestGap));
  }

  // Returns unknown i of the path at a fraction of the step, given the solution's value there.
  SUNGPU_INLINE double path(double fraction, int i, double value) const {
    if (!now_.bridges) return value;
    if (fraction <= 0) return work_.vector(kHeld)[i];
    return value + (fraction < 1 ? gap(i) + fraction * (gap_after(i) - gap(i)) : gap_after(i));
  }

  // Moves to the end of the step. It must come before kState does.
  SUNGPU_INLINE void take_step() const {
    double gaps = 0;
    work_.each([&](int i) {
      const double left = gap_after(i);
      gaps += fabs(left);
      work_.vector(kHeld)[i] = work_.vector(kPoint)[i] + left;
    });
    now_.bridges = work_.sum(gaps) > 0;
  }

 private:
  static constexpr double kWidestGap = 30;  // in units of the tolerances
  static constexpr double kShareOfMotion = 1.0 / 16;

  SUNGPU_INLINE double gap(int i) const { return work_.vector(kHeld)[i] - work_.vector(kState)[i]; }
  SUNGPU_INLINE double gap_after(int i) const {
    const double most = kShareOfMotion * fabs(work_.vector(kPoint)[i] - work_.vector(kState)[i]);
    return gap(i) - greater(lesser(gap(i), most), -most);
  }

  const Context<Workspace> c_;
  Workspace& work_;
  Progress& now_;
};

}  // namespace sungpu::cell

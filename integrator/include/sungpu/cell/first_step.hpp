// Chooses the size of the first step of a leg. The error test corrects a choice that is too large.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

template <class Workspace>
class FirstStep {
 public:
  SUNGPU_INLINE explicit FirstStep(const Context<Workspace>& context)
      : c_(context), work_(context.work), now_(context.now) {}

  SUNGPU_INLINE Next ask_for_slope() const {
    c_.copy(kPoint, kState);
    now_.time = c_.time_after(0);
    return c_.wait_for(request::kRates, Phase::sloping);
  }

  // Stores the derivative of the state in the vector kFirstOfMethod. Unless the caller has given a
  // step size, an ODE then takes a short explicit step, to see how fast the derivative changes.
  SUNGPU_INLINE Next take_slope() const {
    double haste = 0, faults = 0;
    work_.each([&](int i) {
      const double rate = slope()[i] = c_.has_mass() ? work_.side()[i] : work_.rate(i, false);
      const double weight = work_.vector(kWeight)[i];
      faults += 0 * rate;
      if (c_.has_role(i, role::kOutOfErrorNorm)) return;
      haste += fabs(rate) * weight / (1 + 0.1 * fabs(work_.vector(kState)[i]) * weight);
    });
    if (is_nan(work_.sum(faults))) return c_.finish(status::kNotFinite);
    if (now_.wanted_step > 0) return Next::attempt;
    if (c_.has_mass()) {
      return choose(lesser(0.5 / c_.error_norm([&](int i) { return slope()[i]; }), 1e-3 * span()));
    }

    // In this time no unknown changes by more than a hundredth of itself plus its tolerance.
    now_.step = 0.1 * lesser(1 / work_.sum(haste), 0.1 * span());
    work_.each([&](int i) { work_.vector(kPoint)[i] += now_.step * slope()[i]; });
    now_.time = c_.time_after(now_.step);
    return c_.wait_for(request::kRates, Phase::probing);
  }

  // Chooses the step with which Euler's method would make a quarter of the allowed error. It is
  // bounded by a multiple of the probe, whose difference may have been lost in rounding.
  SUNGPU_INLINE Next take_probe() const {
    const double change = c_.error_norm([&](int i) { return work_.rate(i, false) - slope()[i]; });
    if (!is_finite(change)) return choose(0.1 * now_.step);
    return choose(lesser(sqrt(0.5 * now_.step / change), lesser(1e5 * now_.step, 0.1 * span())));
  }

 private:
  SUNGPU_INLINE double* slope() const { return work_.vector(kFirstOfMethod); }
  SUNGPU_INLINE double span() const { return now_.end - now_.origin; }

  SUNGPU_INLINE Next choose(double step) const {
    now_.wanted_step = greater(step, 1e-200);
    return Next::attempt;
  }

  const Context<Workspace> c_;
  Workspace& work_;
  Progress& now_;
};

}  // namespace sungpu::cell

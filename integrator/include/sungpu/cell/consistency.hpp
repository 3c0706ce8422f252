// Finds consistent initial values of a DAE: it solves the algebraic equations and keeps M y.
//
// The Newton matrix is M - scale J with a negligible scale. Its differential rows are then those of
// M, and its algebraic rows are those of J, so that the integrator's own factorisation serves. A
// Newton step is damped until the next correction, taken with the same matrix, is smaller
// (Deuflhard, Newton Methods for Nonlinear Problems, section 3.3). That test does not depend on the
// units of the equations.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

template <class Workspace>
class Consistency {
 public:
  SUNGPU_INLINE explicit Consistency(const Context<Workspace>& context)
      : c_(context), work_(context.work), now_(context.now) {}

  SUNGPU_INLINE Next linearise() const {
    if (++now_.iteration > kMostIterations) return c_.finish(status::kNoConvergence);
    c_.copy(kPoint, kState);
    now_.time = c_.time_after(0);
    now_.scale = 0x1p-150;
    now_.motion = 0;
    return c_.wait_for(request::kRates | request::kJacobian | request::kFactors,
                       Phase::linearising);
  }

  // Forms the right-hand side for a Newton correction, or for the derivative of the state. The
  // latter leaves out the algebraic equations' dependence on time, for which the error test of the
  // first step makes up.
  SUNGPU_INLINE void form_side() const {
    const bool for_slope = now_.phase == Phase::sloping;
    work_.each([&](int i) {
      const double factor = c_.is_algebraic(i) ? (for_slope ? 0 : now_.scale) : for_slope ? 1 : 0;
      work_.side()[i] = factor * c_.rate(i);
    });
  }

  // Beyond index 1, only the negligible scale keeps the matrix regular. The solution then exceeds
  // the equations' values by about the scale's inverse, which no choice of units explains.
  SUNGPU_INLINE bool is_of_higher_index() const {
    double solution = 0, values = 0;
    work_.each([&](int i) {
      solution += fabs(work_.side()[i]);
      values += fabs(c_.rate(i));
    });
    const double size = work_.sum(values);
    return work_.sum(solution) > 0x1p110 * size;
  }

  SUNGPU_INLINE Next take_newton_step() const {
    if (!work_.factored()) return c_.finish(c_.fault_of_matrix());
    if (is_of_higher_index()) return c_.finish(status::kSingular);
    work_.each([&](int i) {
      const double state = work_.vector(kState)[i], change = newton_step()[i] = work_.side()[i];
      work_.vector(kWeight)[i] = c_.weight_at(i, greater(fabs(state), fabs(state + change)));
    });
    now_.high = size_of_solution();
    if (!is_finite(now_.high)) return c_.finish(status::kNotFinite);
    return now_.high <= kConverged ? settle() : try_fraction(1);
  }

  SUNGPU_INLINE Next judge_fraction() const {
    const double fraction = now_.low, next = size_of_solution();
    if (next <= (1 - fraction / 4) * now_.high) {
      c_.copy(kState, kPoint);
      if (next <= kConverged) return settle();
      c_.update_weights();
      return Next::linearise;
    }
    // A correction within the tolerances that fails to shrink is made of rounding errors.
    if (now_.high <= 1 && is_finite(next)) return Next::depart;
    return fraction > kLeastFraction ? try_fraction(fraction / 2)
                                     : c_.finish(status::kNoConvergence);
  }

 private:
  // On an exponential, an iteration lowers the exponent by only 1, and a double holds up to 709.
  static constexpr int kMostIterations = 1000;
  static constexpr double kLeastFraction = 0x1p-50;
  static constexpr double kConverged = 1e-3;  // in units of the tolerance

  SUNGPU_INLINE double* newton_step() const { return work_.vector(kFirstOfMethod); }

  SUNGPU_INLINE double size_of_solution() const {
    double terms = 0;
    work_.each([&](int i) { terms += square(work_.side()[i] * work_.vector(kWeight)[i]); });
    return sqrt(work_.sum(terms) / c_.problem.n);
  }

  SUNGPU_INLINE Next try_fraction(double fraction) const {
    now_.low = fraction;
    work_.each([&](int i) {
      work_.vector(kPoint)[i] = work_.vector(kState)[i] + fraction * newton_step()[i];
    });
    return c_.wait_for(request::kRates, Phase::damping);
  }

  SUNGPU_INLINE Next settle() const {
    work_.each([&](int i) { work_.vector(kState)[i] += work_.side()[i]; });
    return Next::depart;
  }

  const Context<Workspace> c_;
  Workspace& work_;
  Progress& now_;
};

}  // namespace sungpu::cell

// The backward differentiation formulas of orders 1 to 5, with a fixed leading coefficient (Jackson
// and Sacks-Davis, 1980) and the error estimates of Brown, Byrne and Hindmarsh (1989).
//
// The *history* is a polynomial through the last states. Its coefficients are the scaled
// derivatives z_j = h^j y^(j) / j! at the last accepted state, for h = `history_step`. An attempt
// at a step only reads the history, so a failure has nothing to undo.
//
// A step of order q extrapolates the history, and then finds the *correction* e for which
//
//   M (slope + e) = gamma f(t + h, prediction + e),   gamma = h / H_q,
//
// where H_q is the harmonic number, and `slope` is gamma times the extrapolated derivative.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

template <class Workspace>
class Bdf {
 public:
  static constexpr int kMostOrder = 5;
  static constexpr int kVectors = kState + kMostOrder + 3;
  static constexpr bool kLandsOnOutputs = false;

  // A turn that leads to an attempt needs only the vectors before the first of these later on. One
  // that leads to a further iteration changes only kPoint and the second.
  static constexpr int kVectorsOfAttempt = kVectors;
  SUNGPU_INLINE static int changed_before(int /*iteration*/) { return kCorrection; }

  SUNGPU_INLINE explicit Bdf(const Context<Workspace>& context)
      : c_(context), work_(context.work), now_(context.now), own_(context.now.bdf) {}

  // Starts a leg. The vector kFirstOfMethod holds the derivative, and `wanted_step` is set.
  SUNGPU_INLINE void begin() {
    own_ = {};
    own_.history_step = now_.wanted_step;
    own_.order = 1;
    own_.wait = 2;
    work_.each([&](int i) { z(1)[i] *= now_.wanted_step; });
  }

  // Predicts the state after `step`, and asks for what the first Newton iteration needs.
  SUNGPU_INLINE Next attempt() {
    const Powers power = powers_of_ratio();
    const double inverse = inverse_harmonic(own_.order);
    work_.with_order(own_.order, [&](auto q) {
      work_.each([&](int i) {
        double change = 0, derivative = 0;
        SUNGPU_UNROLL
        for (int j = kMostOrder; j > 0; --j) {
          if (j > q) continue;
          const double term = power[j] * z(j)[i];
          change += term;
          derivative += j * term;
        }
        work_.vector(kPoint)[i] = z(0)[i] + change;
        work_.vector(kSlope)[i] = derivative * inverse;
        work_.vector(kCorrection)[i] = 0;
      });
    });
    now_.iteration = 0;
    now_.time = c_.time_after(now_.step);

    int what = request::kRates;
    if (needs_jacobian()) {
      what |= request::kJacobian | request::kFactors;
      if (work_.takes_differences()) {
        now_.motion = static_cast<float>(harmonic(own_.order)) *
                      c_.rough_error_norm([&](int i) { return work_.vector(kSlope)[i]; });
      }
      now_.jacobian_age = 0;
      own_.jacobian_step = own_.least_step = now_.step;
    }
    own_.least_step = lesser(own_.least_step, now_.step);

    // From time to time the rate of convergence is measured anew, and the factors catch up with any
    // change of gamma.
    const bool is_stale = own_.factors_age >= kMostFactorsAge;
    if (now_.failures > 0 || fabs(gamma() - now_.scale) > (is_stale ? 0 : 0.3 * now_.scale)) {
      what |= request::kFactors;
    }
    if ((what & request::kFactors) != 0 || is_stale) {
      now_.scale = gamma();
      own_.factors_age = 0;
      own_.contraction = 1;
    }
    return c_.wait_for(what, Phase::stepping);
  }

  // Forms the right-hand side of a Newton iteration. If the factors are those of another gamma, the
  // solution is too large or too small by up to the ratio of the two. For an ODE, the damping
  // splits that difference between the stiff and the other unknowns. For a DAE it makes the
  // algebraic equations exact. All rows get the same damping, or the iteration would not keep the
  // linear invariants that rest on those equations.
  SUNGPU_INLINE void form_side() const {
    const double g = gamma(), scale = now_.scale;
    const double damping =
        g == scale ? 1 : scale * (c_.has_mass() ? rough_inverse(g) : 2 * rough_inverse(scale + g));
    const auto drift = [&](int j) {
      return work_.vector(kSlope)[j] + work_.vector(kCorrection)[j];
    };
    const auto set = [&](int i, double rate, double mass_times_drift) {
      work_.side()[i] = damping * (g * rate - mass_times_drift);
    };
    if (!c_.has_mass()) {
      work_.each([&](int i) { set(i, work_.rate(i, false), drift(i)); });
    } else if (const double* mass = c_.problem.diagonal_mass) {
      work_.each([&](int i) { set(i, work_.rate(i, false), mass[i] * drift(i)); });
    } else {
      work_.each([&](int i) { set(i, c_.rate(i), c_.mass_times(i, drift)); });
    }
  }

  SUNGPU_INLINE static bool solves_twice() { return false; }
  SUNGPU_INLINE static void form_second_side() {}

  // Applies the solution, and tests the iteration and then the step.
  SUNGPU_INLINE Next take_solution() {
    if (!work_.factored()) return fail_iteration(c_.fault_of_matrix());
    work_.each([&](int i) {
      work_.vector(kCorrection)[i] += work_.side()[i];
      work_.vector(kPoint)[i] += work_.side()[i];
    });
    const auto weighted_change = [&](int i) {
      return work_.side()[i] * work_.vector(kWeight)[i] + 0 * work_.vector(kPoint)[i];
    };
    const float change =
        c_.norm(c_.squares(weighted_change, role::kOutOfNewtonNorm), c_.problem.newton_share);
    if (is_nan(change)) return fail_iteration(status::kNotFinite);

    const float constant = mesh().error_constant(own_.order);
    const bool first = now_.iteration == 0;
    if (!first) {
      own_.contraction =
          greater(rough_ratio(change, own_.last_correction), 0.3F * own_.contraction);
    }
    if (!(change * lesser(own_.contraction, 1.0F) <= newton_tolerance(constant))) {
      if (++now_.iteration == kMostIterations || (!first && change > 2 * own_.last_correction)) {
        return fail_iteration(status::kNoConvergence);
      }
      own_.last_correction = change;
      return c_.wait_for(request::kRates, Phase::stepping);
    }
    const bool is_all = first && c_.problem.newton_share == c_.problem.error_share;
    const auto correction = [&](int i) { return work_.vector(kCorrection)[i]; };
    now_.error =
        strictness(own_.order) * constant * (is_all ? change : c_.rough_error_norm(correction));
    return now_.error <= 1 ? Next::accept : fail_error_test();
  }

  // Takes in a change that was made to unknown i of the step's result.
  SUNGPU_INLINE void absorb(int i, double change) const { work_.vector(kCorrection)[i] += change; }

  // Of all orders, only the first keeps a decaying unknown positive at any step size.
  SUNGPU_INLINE void beware_of_signs() {
    own_.order = 1;
    own_.wait = 3;
  }

  // Returns a function that gives unknown i at a fraction of the step that has just passed.
  SUNGPU_INLINE auto interpolant() const {
    const double ratio = now_.step / own_.history_step;
    return [this, ratio, spread = mesh().spread(own_.order)](double fraction, int i) {
      double value = 0, share = 0;
      SUNGPU_UNROLL
      for (int j = kMostOrder; j >= 0; --j) {
        if (j <= own_.order) value = value * (fraction * ratio) + z(j)[i];
        share = share * (fraction - 1) + spread[j];
      }
      return value + share * work_.vector(kCorrection)[i];
    };
  }

  // Moves the history to the end of the step, and chooses the next order and step size.
  SUNGPU_INLINE void commit() {
    const int q = own_.order;
    const Mesh nodes = mesh();
    const Powers power = powers_of_ratio(), spread = nodes.spread(q);
    const bool reconsider = --own_.wait == 0;
    const bool save = own_.wait == 1 && q < kMostOrder;
    const bool may_raise = reconsider && q < kMostOrder && own_.saved_constant > 0;
    const float constant = nodes.derivative_constant(q);
    float carried = rough_ratio(constant, own_.saved_constant);
    SUNGPU_UNROLL
    for (int j = 0; j < kMostOrder; ++j) {
      if (j <= q) carried *= static_cast<float>(power[1]);
    }

    const double* correction = work_.vector(kCorrection);
    const float higher_norm =
        may_raise ? c_.rough_error_norm([&](int i) { return correction[i] - carried * saved()[i]; })
                  : 0;
    if (save) work_.each([&](int i) { saved()[i] = correction[i]; });
    work_.with_order(q, [&](auto order) {
      work_.each([&](int i) { work_.side()[i] = shift_history(order, i, power, spread); });
    });
    own_.history_step = now_.step;
    own_.earlier = {{nodes.steps[0], nodes.steps[1], nodes.steps[2]}};
    if (save) own_.saved_constant = constant;
    ++own_.factors_age;
    own_.error_failures = 0;

    float growth = 1;
    if (now_.failures > 0) {
      own_.wait = greater(own_.wait, 2);
    } else if (reconsider) {
      own_.wait = 2;
      const auto highest = [&](int i) { return work_.side()[i]; };
      const auto growth_at = [&](int order, float safety, float error) {
        return inverse_root(safety * strictness(order) * error, order + 1);
      };
      const float lower =
          q > 1 ? growth_at(q - 1, 6, nodes.lower_constant(q) * c_.rough_error_norm(highest)) : 0;
      const float higher =
          may_raise ? growth_at(q + 1, 10, nodes.higher_constant(q) * higher_norm) : 0;
      growth = inverse_root(6 * now_.error, q + 1);
      if (greater(lower, higher) > greater(growth, kLeastGainOfOrder)) {
        growth = greater(lower, higher);
        lower >= higher ? lower_order() : raise_order(nodes);
      }
    } else {
      growth = inverse_root(6 * now_.error, q + 1);
    }
    if (growth >= kLeastGrowth) {
      now_.wanted_step = now_.step * lesser(growth, now_.moved ? 10.0F : 1e4F);
    }
  }

  // Returns the size for the first step of a new start, which is of order 1 again.
  SUNGPU_INLINE double step_for_restart() const {
    if (own_.order == 1) return now_.wanted_step;
    const double curvature = c_.error_norm([&](int i) { return z(2)[i]; });
    return lesser(0.5 * own_.history_step / sqrt(curvature), now_.wanted_step);
  }

 private:
  static constexpr int kSlope = kState + kMostOrder + 1, kCorrection = kSlope + 1;
  static constexpr int kMostIterations = 3;
  static constexpr int kMostFactorsAge = 20;

  // A step size is kept unless it can grow by this much, so that the factors can be kept too.
  static constexpr float kLeastGrowth = 1.5F;

  // A better order is taken even if the step size stays, since it then lowers the error.
  static constexpr float kLeastGainOfOrder = 1.1F;

  using Powers = Fixed<double, kMostOrder + 1>;

  SUNGPU_INLINE static constexpr double harmonic(int q) {
    return q < 3 ? (q == 1 ? 1 : 1.5) : q == 3 ? 11.0 / 6 : q == 4 ? 25.0 / 12 : 137.0 / 60;
  }
  SUNGPU_INLINE static constexpr double inverse_harmonic(int q) {
    return q < 3 ? (q == 1 ? 1 : 2.0 / 3) : q == 3 ? 6.0 / 11 : q == 4 ? 12.0 / 25 : 60.0 / 137;
  }

  // The times of the past states, and the coefficients that follow from them. With xi_j the
  // distance from the end of the step to the j-th state before it, in units of the step, S_q is the
  // sum and P_q the product of the first q values of 1 / xi_j. Floats suffice, since each
  // coefficient multiplies a correction that is as small as the tolerance.
  struct Mesh {
    SUNGPU_INLINE float sum(int q) const {
      float result = 0;
      SUNGPU_UNROLL
      for (int j = 0; j < kMostOrder; ++j) result += j < q ? inverse_xi[j] : 0;
      return result;
    }
    SUNGPU_INLINE float product(int q) const {
      float result = 1;
      SUNGPU_UNROLL
      for (int j = 0; j < kMostOrder; ++j) result *= j < q ? inverse_xi[j] : 1;
      return result;
    }

    // Returns 1 + S_q - H_q, which is 1 if all steps are equal.
    SUNGPU_INLINE float skew(int q) const { return 1 + sum(q) - static_cast<float>(harmonic(q)); }
    SUNGPU_INLINE float divisor(int q) const { return 1 + static_cast<float>(q) * skew(q); }

    // These turn norms into the local errors at the orders q, q - 1 and q + 1: the norm of the
    // correction, of z_q, and of the change between two corrections.
    SUNGPU_INLINE float error_constant(int q) const {
      return fabsf(rough_ratio(skew(q), static_cast<float>(harmonic(q)) * divisor(q)));
    }
    SUNGPU_INLINE float lower_constant(int q) const {
      return fabsf(rough_ratio(skew(q - 1), static_cast<float>(harmonic(q - 1)) * product(q - 1)));
    }
    SUNGPU_INLINE float higher_constant(int q) const {
      const float last = sum(q + 1) - sum(q);
      return fabsf(rough_ratio(skew(q + 1),
                               divisor(q) * last * static_cast<float>((q + 2) * harmonic(q + 1))));
    }

    // The correction is this constant times h^(q+1) y^(q+1) / (q+1)!.
    SUNGPU_INLINE float derivative_constant(int q) const {
      return fabsf(rough_ratio(divisor(q), product(q)));
    }

    // Returns the coefficients of the polynomial by which a correction of 1 changes the history. It
    // is 1 at the end of the step, has the slope H_q there, and is zero at q - 1 past states.
    SUNGPU_INLINE Powers spread(int q) const {
      Fixed<float, kMostOrder + 1> l{{1}};
      SUNGPU_UNROLL
      for (int j = 0; j < kMostOrder; ++j) {
        const float last = j == q - 1 ? static_cast<float>(harmonic(q)) - sum(q - 1) : 0;
        const float slope = j < q - 1 ? inverse_xi[j] : last;
        SUNGPU_UNROLL
        for (int k = j + 1; k > 0; --k) l[k] += slope * l[k - 1];
      }
      return {{1, harmonic(q), l[2], l[3], l[4], l[5]}};
    }

    Fixed<float, kMostOrder - 1> steps;  // the past steps, latest first, in units of this one
    Fixed<float, kMostOrder> inverse_xi;
  };

  SUNGPU_INLINE Mesh mesh() const {
    // A state that lies this many steps back has no influence, and floats would overflow beyond it.
    constexpr float kFarthest = 1e6F;
    const auto ratio =
        static_cast<float>(lesser(own_.history_step * rough_inverse(now_.step), 1e12));
    Mesh result{{}, {{1}}};
    float xi = 1;
    SUNGPU_UNROLL
    for (int j = 0; j < kMostOrder - 1; ++j) {
      result.steps[j] = lesser(j == 0 ? ratio : ratio * own_.earlier[greater(j - 1, 0)], kFarthest);
      xi += result.steps[j];
      result.inverse_xi[j + 1] = rough_ratio(1, xi);
    }
    return result;
  }

  SUNGPU_INLINE double* z(int j) const { return work_.vector(kState + j); }

  // Below the highest order, the last row of the history holds the previous step's correction.
  SUNGPU_INLINE double* saved() const { return z(kMostOrder); }

  SUNGPU_INLINE double gamma() const { return now_.step * inverse_harmonic(own_.order); }

  // Returns the error that Newton's iteration may leave. It must be small beside the local error,
  // of which `constant` is the share in a correction. It also stays in the history as noise, which
  // the next predictions amplify about 2^q times. Unless the bound falls at that rate, the error
  // estimates of the high orders measure mostly this noise, and their steps are needlessly short.
  SUNGPU_INLINE float newton_tolerance(float constant) const {
    return lesser(rough_ratio(0.1F, constant), rough_ratio(4, static_cast<float>(1 << own_.order)));
  }

  // The formula's error in h y' is H_q times the local error that it causes in the state of an ODE.
  // An algebraic unknown may follow that derivative, so a DAE bounds the larger error, as IDA does.
  SUNGPU_INLINE float strictness(int order) const {
    return c_.has_mass() ? static_cast<float>(harmonic(order)) : 1;
  }

  SUNGPU_INLINE Powers powers_of_ratio() const {
    const double ratio = now_.step == own_.history_step ? 1 : now_.step / own_.history_step;
    Powers power{{1}};
    SUNGPU_UNROLL
    for (int j = 1; j <= kMostOrder; ++j) power[j] = power[j - 1] * ratio;
    return power;
  }

  // An old Jacobian that is much stiffer than the true one makes the corrections small, so that the
  // iteration seems to converge. A step that has grown greatly is the sign of such a change.
  // The first steps of a cell grow greatly in any case.
  SUNGPU_INLINE bool needs_jacobian() const {
    constexpr int kFirstSteps = 10;
    return now_.jacobian_age >= c_.problem.most_jacobian_age ||
           (now_.tally.steps >= kFirstSteps &&
            now_.step > c_.problem.most_jacobian_growth * own_.least_step);
  }

  // Rescales the history of unknown i, moves it one step on by Pascal's triangle, and corrects it.
  // Returns its new highest coefficient.
  SUNGPU_INLINE double shift_history(int q, int i, const Powers& power,
                                     const Powers& spread) const {
    const double correction = work_.vector(kCorrection)[i];
    Powers row{};
    SUNGPU_UNROLL
    for (int j = 1; j <= kMostOrder; ++j) {
      if (j <= q) row[j] = power[j] * z(j)[i];
    }
    SUNGPU_UNROLL
    for (int pass = 0; pass < kMostOrder; ++pass) {
      SUNGPU_UNROLL
      for (int j = kMostOrder - 1; j > 0; --j) {
        if (j >= pass) row[j] += row[j + 1];
      }
    }
    double highest = 0;
    SUNGPU_UNROLL
    for (int j = 1; j <= kMostOrder; ++j) {
      if (j <= q) z(j)[i] = highest = row[j] + spread[j] * correction;
    }
    return highest;
  }

  // Returns the coefficients of x^2 times the monic polynomial that is zero at `count` past states.
  // A multiple of it changes the history's degree, but not its value or slope, nor those states.
  SUNGPU_INLINE Fixed<float, kMostOrder + 1> vanishing_at(int count) const {
    Fixed<float, kMostOrder + 1> l{{0, 0, 1}};
    float xi = 1;
    SUNGPU_UNROLL
    for (int j = 0; j < kMostOrder - 2; ++j) {
      SUNGPU_UNROLL
      for (int k = j + 3; k > 1; --k) {
        if (j < count) l[k] = l[k] * xi + l[k - 1];
      }
      xi += own_.earlier[j];
    }
    return l;
  }

  SUNGPU_INLINE void lower_order() {
    const int q = own_.order--;
    own_.wait = q;
    const auto l = vanishing_at(q - 2);
    work_.each([&](int i) {
      double highest = 0;
      SUNGPU_UNROLL
      for (int j = kMostOrder; j > 1; --j) {
        if (j == q) highest = z(j)[i];
        if (j < q) z(j)[i] -= l[j] * highest;
      }
    });
  }

  SUNGPU_INLINE void raise_order(const Mesh& nodes) {
    const int q = own_.order++;
    own_.wait = q + 2;
    const auto l = vanishing_at(q - 1);
    const double share = (1 - nodes.skew(q)) * nodes.product(q);
    work_.each([&](int i) {
      const double highest = share * work_.vector(kCorrection)[i];
      SUNGPU_UNROLL
      for (int j = 2; j <= kMostOrder; ++j) {
        if (j <= q) z(j)[i] += l[j] * highest;
        if (j == q + 1) z(j)[i] = highest;
      }
    });
  }

  // An iteration that fails with an old Jacobian is repeated with a new one, at the same step size.
  // A Jacobian from an earlier attempt at this step is old too, since it belongs to another point.
  SUNGPU_INLINE Next fail_iteration(int cause) {
    const bool fresh = now_.jacobian_age == 0 && own_.jacobian_step == now_.step;
    now_.jacobian_age = Progress::kNoJacobian;
    return fresh ? c_.reject(cause, 0.25F) : Next::attempt;
  }

  // Repeated failures mean that the solution is not smooth, so the estimate is distrusted and the
  // order is lowered. The first step of a leg may be far too large, and follows the estimate.
  SUNGPU_INLINE Next fail_error_test() {
    const int failures = ++own_.error_failures;
    float factor = greater(inverse_root(6 * now_.error, own_.order + 1), now_.moved ? 0.1F : 1e-3F);
    if (failures > 1) factor = lesser(factor, failures > 3 ? 0.1F : 0.2F);
    if (failures > 3 && own_.order > 1) lower_order();
    return c_.reject(status::kStepTooSmall, factor);
  }

  const Context<Workspace> c_;
  Workspace& work_;
  Progress& now_;
  BdfProgress& own_;
};

}  // namespace sungpu::cell

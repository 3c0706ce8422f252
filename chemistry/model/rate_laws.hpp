// The rate laws, which follow Cantera's conventions in edge cases. The template parameter `Real` is
// double, a number with a lane for each of several cells, or a Dual of either.
#pragma once

#include "chemistry/model/dual.hpp"
#include "chemistry/model/model.hpp"

namespace sungpu::kinetics {

inline constexpr double kLn10 = 2.302585092994045684;

template <class Real>
struct Temperature {
  SUNGPU_HOST_DEVICE explicit Temperature(const Real& kelvin)
      : value(kelvin), inverse(1 / kelvin), logarithm(log(kelvin)) {}
  // NOLINTNEXTLINE(modernize-pass-by-value): a number has nothing to move
  SUNGPU_HOST_DEVICE Temperature(const Real& kelvin, const Real& its_inverse, const Real& its_log)
      : value(kelvin), inverse(its_inverse), logarithm(its_log) {}

  Real value, inverse, logarithm;
};

// Returns the same temperature as dual numbers, without taking its logarithm again.
template <class Real>
SUNGPU_HOST_DEVICE Temperature<Dual<Real>> with_derivatives(const Temperature<Real>& t) {
  return {{t.value, 1, 0}, {t.inverse, -t.inverse * t.inverse, 0}, {t.logarithm, t.inverse, 0}};
}

// Returns log(max(x, 1e-300)), which stays finite even if x has underflowed or has been rounded
// below zero.
template <class Real>
SUNGPU_HOST_DEVICE Real safe_log(const Real& x) {
  return log(at_least(1e-300, x));
}

// Does the same for a rate, but returns NaN if that is negative. The integrator's step then fails
// instead of giving a wrong answer.
template <class Real>
SUNGPU_HOST_DEVICE Real log_of_rate(const Real& k) {
  return if_less(k, Real(0), Real(NAN), safe_log(k));
}

// A forward rate coefficient, stored as factor * exp(exponent). The reverse coefficient is the
// forward one times a ratio. In a cold cell the forward coefficient may underflow and the ratio may
// overflow, although their product is moderate. The exponent is therefore kept separate, so that
// the ratio's logarithm can be added to it first.
template <class Real>
struct Coefficient {
  SUNGPU_HOST_DEVICE Real forward() const { return factor * exp(exponent); }

  // Returns the reverse coefficient, given the logarithm of its ratio to the forward one. The
  // exponent is capped at 600 to keep the result finite. If the products are absent, an infinite
  // coefficient times their zero concentration would give NaN.
  SUNGPU_HOST_DEVICE Real reverse(const Real& log_ratio) const {
    return factor * exp(at_most(600, exponent + log_ratio));
  }

  // Returns the sum of two coefficients, with the larger of their exponents.
  SUNGPU_HOST_DEVICE friend Coefficient operator+(const Coefficient& a, const Coefficient& b) {
    const auto if_b_leads = [&](const Real& then, const Real& otherwise) {
      return if_less(a.exponent, b.exponent, then, otherwise);
    };
    const Real large = if_b_leads(b.exponent, a.exponent);
    const Real ratio = exp(if_b_leads(a.exponent, b.exponent) - large);
    return {if_b_leads(b.factor, a.factor) + if_b_leads(a.factor, b.factor) * ratio, large};
  }

  Real factor, exponent;
};

SUNGPU_HOST_DEVICE inline bool is_constant(const Arrhenius& rate) {
  return rate.b == 0 && rate.activation == 0;
}

template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> arrhenius(const Arrhenius& rate, const Temperature<Real>& t) {
  return {rate.a, rate.b * t.logarithm - rate.activation * t.inverse};
}

// Returns Blowers and Masel's activation energy over R. `enthalpy` is that of the reaction over R,
// p[0] is the activation energy of a thermoneutral reaction, and p[1] the bond energy.
template <class Real>
SUNGPU_HOST_DEVICE Real blowers_masel(const double* p, const Real& enthalpy) {
  const double intrinsic = p[0], bond = p[1];
  const double v = 2 * bond * (bond + intrinsic) / (bond - intrinsic);
  const Real shifted = enthalpy + (v - 2 * bond);
  const Real between = (bond + 0.5 * enthalpy) * shifted * shifted /
                       (enthalpy * enthalpy + (v * v - 4 * bond * bond));
  return if_less(Real(-4 * intrinsic), enthalpy,
                 if_less(Real(4 * intrinsic), enthalpy, enthalpy, between), Real(0));
}

// Returns exp(-rate T). Authors switch such a term off by a huge rate, and a vector exp is slow
// where it underflows. The result is therefore kept above 1e-260, or is not computed at all.
template <class Real>
SUNGPU_HOST_DEVICE Real decay(double rate, const Temperature<Real>& t) {
  return rate > 1e10 ? Real(0) : exp(at_least(-600, t.value * -rate));
}

// Returns the logarithm of Troe's broadening factor, given its value at the centre of the falloff.
template <class Real>
SUNGPU_HOST_DEVICE Real log_troe(const Real& centre, const Real& log10_pressure) {
  const Real log_centre = safe_log(centre);
  const Real shifted = log10_pressure - 0.4 - (0.67 / kLn10) * log_centre;
  const Real width = 0.75 - (1.27 / kLn10) * log_centre - 0.14 * shifted;
  return log_centre * (width * width) / (width * width + shifted * shifted);
}

// Returns the centre of Troe's form for p = (A, 1 / T3, 1 / T1, T2), or that of Tsang's form for
// p = (A, B). If T2 is zero, its term is left out.
template <class Real>
SUNGPU_HOST_DEVICE Real falloff_centre(Broadening form, const double* p,
                                       const Temperature<Real>& t) {
  if (form == Broadening::tsang) return p[0] + p[1] * t.value;
  const Real centre = (1 - p[0]) * decay(p[1], t) + p[0] * decay(p[2], t);
  return p[3] == 0 ? centre : centre + exp(-p[3] * t.inverse);
}

// Returns the SRI broadening factor for p = (A, B, 1 / C, D, E).
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> sri(const double* p, const Temperature<Real>& t,
                                         const Real& log10_pressure) {
  const Real base = p[0] * exp(-p[1] * t.inverse) + decay(p[2], t);
  return {p[3], safe_log(base) / (1 + log10_pressure * log10_pressure) + p[4] * t.logarithm};
}

// Returns the rate coefficient of a reaction that blends a low-pressure and a high-pressure limit.
// For a falloff reaction, `entry.rate` is the high-pressure limit. For a chemically activated one,
// it is the low-pressure limit.
//
// The low-pressure limit divided by the high-pressure limit has the Arrhenius form
// A T^b exp(-Ta / T), and p[0] to p[2] are its A, b and activation temperature Ta. The parameters
// of the broadening factor start at p[3].
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> blended(const RateEntry& entry, const double* p,
                                             const Temperature<Real>& t, const Real& collider) {
  const Real reduced_pressure =
      collider * p[0] * exp(at_most(500, arrhenius({p[0], p[1], p[2]}, t).exponent));
  const Real share =
      (entry.law == RateLaw::falloff ? reduced_pressure : 1) / (1 + reduced_pressure);
  Coefficient<Real> k{entry.rate.a * share, arrhenius(entry.rate, t).exponent};
  if (entry.broadening == Broadening::lindemann) return k;

  const Real log10_pressure = safe_log(reduced_pressure) * (1 / kLn10);
  if (entry.broadening == Broadening::sri) {
    const Coefficient<Real> broadening = sri(p + 3, t, log10_pressure);
    return {k.factor * broadening.factor, k.exponent + broadening.exponent};
  }
  return {k.factor,
          k.exponent + log_troe(falloff_centre(entry.broadening, p + 3, t), log10_pressure)};
}

// The rate of a PLOG (pressure-dependent Arrhenius) reaction at one of its pressures. Its
// parameters are ln P, the number of terms that add up, and each term's A, b and activation
// temperature. A single term has ln A in place of A. An infinite ln P follows the last level.
struct PlogLevel {
  SUNGPU_HOST_DEVICE double log_pressure() const { return p[0]; }
  SUNGPU_HOST_DEVICE int terms() const { return static_cast<int>(p[1]); }
  SUNGPU_HOST_DEVICE PlogLevel next() const { return {term(terms())}; }
  SUNGPU_HOST_DEVICE const double* term(std::ptrdiff_t k) const { return p + 2 + 3 * k; }

  template <class Real>
  SUNGPU_HOST_DEVICE Real log_rate(const Temperature<Real>& t) const {
    const auto rate = [&](int k) { return arrhenius({term(k)[0], term(k)[1], term(k)[2]}, t); };
    Coefficient<Real> sum = rate(0);
    if (terms() == 1) return sum.factor + sum.exponent;
    for (int k = 1; k < terms(); ++k) sum = sum + rate(k);
    return log_of_rate(sum.factor) + sum.exponent;
  }

  const double* p;
};

// Returns the rate coefficient k of a PLOG reaction. ln k is linear in ln P between the levels, and
// constant outside them. The loop visits each interval in which a lane lies.
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> plog(const double* p, const Temperature<Real>& t,
                                          const Real& log_pressure) {
  const auto is_last = [](PlogLevel level) { return std::isinf(level.next().log_pressure()); };
  PlogLevel level{p};
  while (!is_last(level) && !any_less(log_pressure, level.next().log_pressure())) {
    level = level.next();
  }
  Real exponent = 0, below = 0;
  double from = -HUGE_VAL;
  for (;; level = level.next()) {
    const double to = level.log_pressure();
    const Real above = level.log_rate(t);
    if (std::isinf(from)) {
      exponent = above;
    } else {
      const Real share = (log_pressure - from) * (1 / (to - from));
      exponent = if_less(log_pressure, Real(from), exponent, below + share * (above - below));
    }
    if (all_less(log_pressure, to)) return {1, exponent};
    if (is_last(level)) return {1, if_less(log_pressure, Real(to), exponent, above)};
    from = to;
    below = above;
  }
}

// Returns the sum of coefficient(k) T_k(x) over k < count, where T_k is the Chebyshev polynomial of
// degree k. It uses Clenshaw's recurrence.
template <class Real, class Lookup>
SUNGPU_HOST_DEVICE Real chebyshev_series(int count, const Real& x, const Lookup& coefficient) {
  Real next = 0;
  Real after_next = 0;
  SUNGPU_NO_UNROLL
  for (int k = count - 1; k > 0; --k) {
    const Real current = coefficient(k) + 2 * x * next - after_next;
    after_next = next;
    next = current;
  }
  return coefficient(0) + x * next - after_next;
}

// Returns the rate coefficient of a Chebyshev reaction. p[0] and p[1] bound the range of 1/T, and
// p[2] and p[3] the range of ln P. p[4] and p[5] are the numbers of rows and columns of the fit,
// whose coefficients follow row by row.
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> chebyshev(const double* p, const Temperature<Real>& t,
                                               const Real& log_pressure) {
  const Real x = (2 * t.inverse - (p[0] + p[1])) * (1 / (p[1] - p[0]));
  const Real y = (2 * log_pressure - (p[2] + p[3])) * (1 / (p[3] - p[2]));
  const int columns = static_cast<int>(p[5]);
  const auto row = [&](int i) {
    return chebyshev_series(columns, y, [&](int j) { return p[6 + i * columns + j]; });
  };
  return {1, kLn10 * chebyshev_series(static_cast<int>(p[4]), x, row)};
}

// Returns the forward rate coefficient of any rate law but Burke's. `collider` is the third body's
// concentration. PLOG and Chebyshev reactions have no third body, so for them it must be the total
// concentration, from which the pressure is computed.
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> rate_coefficient(const RateEntry& entry,
                                                      const double* parameters,
                                                      const Temperature<Real>& t,
                                                      const Real& collider) {
  const double* p = parameters + entry.parameters;
  if (entry.law == RateLaw::elementary) return arrhenius(entry.rate, t);
  if (entry.law == RateLaw::three_body) {
    return {collider * entry.rate.a, arrhenius(entry.rate, t).exponent};
  }
  if (entry.law != RateLaw::plog && entry.law != RateLaw::chebyshev) {
    return blended(entry, p, t, collider);
  }
  const Real log_pressure = safe_log(kGasConstant * t.value * collider);
  return entry.law == RateLaw::plog ? plog(p, t, log_pressure) : chebyshev(p, t, log_pressure);
}

// The elements of Tables::burke_colliders that belong to one reaction. The last is the reference
// collider, which stands for all species that the others leave.
struct BurkeRange {
  SUNGPU_HOST_DEVICE BurkeRange(const ModelView& model, const RateEntry& entry)
      : first(static_cast<int>(model.parameters[entry.parameters])),
        reference(static_cast<int>(model.parameters[entry.parameters + 1])) {}

  int first, reference;
};

// Returns the rate coefficient of Burke's linear mixture rule (Singal and others, Proc. Combust.
// Inst. 40, 2024). The mixture's third body is the sum of the colliders' concentrations times their
// efficiencies. Each collider's rate is taken in a pure bath that has the same third body, and is
// weighted by that collider's share of it. concentration(k) returns that of collider k.
template <class Real, class Lookup>
SUNGPU_HOST_DEVICE Coefficient<Real> linear_burke(const ModelView& model, BurkeRange range,
                                                  const Temperature<Real>& t, const Real& total,
                                                  const Lookup& concentration) {
  const auto efficiency = [&](int k) {
    return arrhenius(model.burke_colliders[k].efficiency, t).forward();
  };
  Real rest = total, third_body = 0;
  for (int k = range.first; k < range.reference; ++k) {
    rest = rest - concentration(k);
    third_body = third_body + efficiency(k) * concentration(k);
  }
  third_body = at_least(1e-100, third_body + rest);

  Coefficient<Real> sum{0, -1e100};
  for (int k = range.first; k <= range.reference; ++k) {
    const int rate = model.burke_colliders[k].rate;
    const bool has_own_rate = rate != model.burke_colliders[range.reference].rate;
    const Real own = efficiency(k);
    const Coefficient<Real> pure = rate_coefficient(model.general[rate], model.parameters, t,
                                                    has_own_rate ? third_body / own : third_body);
    const Real part = k < range.reference ? own * concentration(k) : rest;
    sum = sum + Coefficient<Real>{pure.factor * part / third_body, pure.exponent};
  }
  return sum;
}

}  // namespace sungpu::kinetics

// The rate laws, which follow Cantera's conventions in edge cases. The template parameter `Real` is
// double, Dual if derivatives are wanted too, or Lanes for several cells at once.
#pragma once

#include <cstddef>
#include <type_traits>

#include "chemistry/model/dual.hpp"
#include "chemistry/model/model.hpp"

namespace kinetics {

inline constexpr double kLn10 = 2.302585092994045684;

template <class Real>
struct Temperature {
  SUNGPU_HOST_DEVICE explicit Temperature(Real kelvin)
      : value(kelvin), inverse(1 / kelvin), logarithm(log(kelvin)) {}
  SUNGPU_HOST_DEVICE Temperature(Real kelvin, Real its_inverse, Real its_logarithm)
      : value(kelvin), inverse(its_inverse), logarithm(its_logarithm) {}

  Real value, inverse, logarithm;
};

// Returns the same temperature as dual numbers, without taking its logarithm again.
SUNGPU_HOST_DEVICE inline Temperature<Dual> with_derivatives(const Temperature<double>& t) {
  return {{t.value, 1}, {t.inverse, slope_over(-t.inverse, t.value)}, {t.logarithm, t.inverse}};
}

// Returns log(max(x, 1e-300)), which stays finite even if x has underflowed or has been rounded
// below zero.
template <class Real>
SUNGPU_HOST_DEVICE Real safe_log(Real x) {
  constexpr double kTiny = 1e-300;
  return log(if_less(x, Real(kTiny), Real(kTiny), x));
}

template <class Real>
SUNGPU_HOST_DEVICE Real capped_exp(Real exponent, double cap) {
  return exp(if_less(Real(cap), exponent, Real(cap), exponent));
}

// A forward rate coefficient, stored as factor * exp(exponent). The reverse coefficient is the
// forward one times a ratio. In a cold cell the forward coefficient may underflow and the ratio may
// overflow, although their product is moderate. The exponent is therefore kept separate, so that
// the ratio's logarithm can be added to it first.
template <class Real>
struct Coefficient {
  // Returns the forward coefficient. Many reactions have a constant one, with an exponent of zero,
  // so the call of exp is skipped in that case.
  SUNGPU_HOST_DEVICE Real forward() const {
    return is_zero(exponent) ? factor : factor * exp(exponent);
  }

  // Returns the reverse coefficient, given the logarithm of its ratio to the forward one. The
  // exponent is capped at 600 to keep the result finite. If the products are absent, an infinite
  // coefficient times their zero concentration would give NaN.
  SUNGPU_HOST_DEVICE Real reverse(Real log_ratio) const {
    return factor * capped_exp(exponent + log_ratio, 600);
  }

  Real factor, exponent;
};

template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> arrhenius(const Arrhenius& rate, const Temperature<Real>& t) {
  return {rate.a, rate.b * t.logarithm - rate.activation * t.inverse};
}

// Returns exp(-T / scale), or 0 if `scale` is zero.
template <class Real>
SUNGPU_HOST_DEVICE Real decay(double scale, const Temperature<Real>& t) {
  return std::fabs(scale) < 1e-300 ? Real(0) : exp(t.value * (-1 / scale));
}

// Returns Troe's broadening factor. `p` holds the parameters A, T3, T1 and T2. If T2 is zero, the
// term exp(-T2 / T) is left out.
template <class Real>
SUNGPU_HOST_DEVICE Real troe(const double* p, const Temperature<Real>& t, Real log10_pressure) {
  Real centre = (1 - p[0]) * decay(p[1], t) + p[0] * decay(p[2], t);
  if (p[3] != 0) centre = centre + exp(-p[3] * t.inverse);
  const Real log10_centre = safe_log(centre) * (1 / kLn10);
  const Real shifted = log10_pressure - 0.4 - 0.67 * log10_centre;
  const Real f = shifted / (0.75 - 1.27 * log10_centre - 0.14 * shifted);
  return exp(kLn10 * log10_centre / (1 + f * f));
}

// The SRI broadening factor. p holds A, B, C, D and E.
template <class Real>
SUNGPU_HOST_DEVICE Real sri(const double* p, const Temperature<Real>& t, Real log10_pressure) {
  const Real base = p[0] * exp(-p[1] * t.inverse) + decay(p[2], t);
  return p[3] * exp(safe_log(base) / (1 + log10_pressure * log10_pressure) + p[4] * t.logarithm);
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
                                             const Temperature<Real>& t, Real collider) {
  const Real reduced_pressure =
      collider * p[0] * capped_exp(arrhenius({p[0], p[1], p[2]}, t).exponent, 500);
  Real share = (entry.law == RateLaw::falloff ? reduced_pressure : 1) / (1 + reduced_pressure);
  if (entry.broadening != Broadening::lindemann) {
    const Real log10_pressure = safe_log(reduced_pressure) * (1 / kLn10);
    share = share * (entry.broadening == Broadening::troe ? troe(p + 3, t, log10_pressure)
                                                          : sri(p + 3, t, log10_pressure));
  }
  return {entry.rate.a * share, arrhenius(entry.rate, t).exponent};
}

template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> operator+(const Coefficient<Real>& a,
                                               const Coefficient<Real>& b) {
  const bool a_leads = value_of(a.exponent) >= value_of(b.exponent);
  const Coefficient<Real> large = a_leads ? a : b;
  const Coefficient<Real> small = a_leads ? b : a;
  return {large.factor + small.factor * exp(small.exponent - large.exponent), large.exponent};
}

// Returns the rate coefficient k of a PLOG (pressure-dependent Arrhenius) reaction. p[0] is the
// number of terms. Four values follow for each term, in order of rising pressure: ln P, A, b and
// the activation temperature.
//
// Terms at the same pressure add up. ln k is linear in ln P between the given pressures, and
// constant outside them. If the terms at a pressure add up to a negative rate, which has no
// logarithm, the result is NaN. That makes the integrator's step fail instead of giving a wrong
// answer.
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> plog(const double* p, const Temperature<Real>& t,
                                          Real log_pressure) {
  constexpr std::ptrdiff_t kStride = 4;
  const double* first = p + 1;
  const double* last = first + kStride * (static_cast<int>(p[0]) - 1);
  const auto log_rate_at = [&](double level) {
    const double* term = first;
    while (term[0] != level) term += kStride;
    Coefficient<Real> sum = arrhenius({term[1], term[2], term[3]}, t);
    for (term += kStride; term <= last && term[0] == level; term += kStride) {
      sum = sum + arrhenius({term[1], term[2], term[3]}, t);
    }
    return value_of(sum.factor) < 0 ? Real(NAN) : safe_log(sum.factor) + sum.exponent;
  };
  const double* above = first;
  while (above < last && *above <= value_of(log_pressure)) above += kStride;
  const bool outside = above == first || *above <= value_of(log_pressure);
  const double below = outside ? *above : above[-kStride];
  const Real share = outside ? 1 : (log_pressure - below) * (1 / (*above - below));
  Real exponent = share * log_rate_at(*above);
  if (!outside) exponent = exponent + (1 - share) * log_rate_at(below);
  return {1, exponent};
}

// Returns the sum of coefficient(k) T_k(x) over k < count, where T_k is the Chebyshev polynomial of
// degree k. It uses Clenshaw's recurrence.
template <class Real, class Lookup>
SUNGPU_HOST_DEVICE Real chebyshev_series(int count, Real x, const Lookup& coefficient) {
  Real next = 0;
  Real after_next = 0;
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
                                               Real log_pressure) {
  const Real x = (2 * t.inverse - (p[0] + p[1])) * (1 / (p[1] - p[0]));
  const Real y = (2 * log_pressure - (p[2] + p[3])) * (1 / (p[3] - p[2]));
  const int columns = static_cast<int>(p[5]);
  const auto row = [&](int i) {
    return chebyshev_series(columns, y, [&](int j) { return p[6 + i * columns + j]; });
  };
  return {1, kLn10 * chebyshev_series(static_cast<int>(p[4]), x, row)};
}

// Returns a reaction's forward rate coefficient, for any rate law. `collider` is the third body's
// concentration. PLOG and Chebyshev reactions have no third body, so for them it must be the total
// concentration, from which the pressure is computed.
template <class Real>
SUNGPU_HOST_DEVICE Coefficient<Real> rate_coefficient(const RateEntry& entry,
                                                      const double* parameters,
                                                      const Temperature<Real>& t, Real collider) {
  const double* p = parameters + entry.parameters;
  if (entry.law == RateLaw::elementary) return arrhenius(entry.rate, t);
  if (entry.law == RateLaw::three_body) {
    return {collider * entry.rate.a, arrhenius(entry.rate, t).exponent};
  }
  if (entry.law != RateLaw::plog && entry.law != RateLaw::chebyshev) {
    return blended(entry, p, t, collider);
  }
  const Real log_pressure = safe_log(kGasConstant * t.value * collider);
  if (entry.law == RateLaw::chebyshev) return chebyshev(p, t, log_pressure);
  if constexpr (std::is_same_v<Real, double> || std::is_same_v<Real, Dual>) {
    return plog(p, t, log_pressure);
  } else {
    // Each lane may lie between other pressures of the table.
    const auto exponent = [p](double kelvin, double inverse, double logarithm, double level) {
      return plog(p, Temperature<double>(kelvin, inverse, logarithm), level).exponent;
    };
    return {1, lane_by_lane(exponent, t.value, t.inverse, t.logarithm, log_pressure)};
  }
}

}  // namespace kinetics

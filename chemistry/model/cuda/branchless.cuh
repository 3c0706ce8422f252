// exp, log and the reciprocal without branches, accurate to about one unit in the last place.
//
// CUDA's own functions branch for extreme arguments, so the compiler cannot interleave two calls,
// and they build each constant in registers. These do neither.
#pragma once

#include <cmath>

namespace sungpu::kinetics::branchless {

// The Chebyshev interpolant of (exp(r) - 1 - r) / r^2 for |r| <= ln(2) / 2, highest power first.
// The error that it gives exp is 1.3e-17.
static __constant__ double exp_series[] = {
    2.5100472505694996e-08, 2.7620201591031547e-07, 2.7557268276905696e-06, 2.4801521057868204e-05,
    0.00019841269863171557, 0.0013888888917367081,  0.008333333333330039,   0.041666666666623824,
    0.16666666666666669,    0.5000000000000001};

// These are 1 / ln(2), and -ln(2) as a sum of two doubles.
static __constant__ double exp_reduction[] = {1.4426950408889634, -0.6931471805599453,
                                              -2.3190468138462996e-17};

// The result is 0 below -708.7 and infinite above 709.4. It is NaN for NaN and for |x| > 1e306.
__device__ inline double exp(double x) {
  // The upper half of a double sorts as a float does, which is cheaper to compare.
  const float lowest = __int_as_float(0xc0862800), highest = __int_as_float(0x40862e00);
  float upper = __int_as_float(__double2hiint(x));
  upper = upper < lowest ? lowest : upper;
  upper = upper > highest ? highest : upper;
  x = __hiloint2double(__float_as_int(upper), __double2loint(x));

  // Adding this number rounds to an integer, and leaves that integer in the lower half.
  constexpr double kRounder = 0x1.8p52;
  const double shifted = fma(x, exp_reduction[0], kRounder), power = shifted - kRounder;
  const double r = fma(power, exp_reduction[2], fma(power, exp_reduction[1], x));
  double series = exp_series[0];
#pragma unroll
  for (int k = 1; k < 10; ++k) series = fma(series, r, exp_series[k]);
  const unsigned biased_power = __double2loint(shifted) + 1023U;
  return fma(fma(series, r, 1.0), r, 1.0) * __hiloint2double(biased_power << 20, 0);
}

// The result is NaN if x is zero, subnormal or infinite.
__device__ inline double reciprocal(double x) {
  double guess;  // good to 20 bits; the first step cubes its error, and the second squares that
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  const double error = fma(-x, guess, 1.0);
  guess = fma(guess, fma(error, error, error), guess);
  return fma(guess, fma(-x, guess, 1.0), guess);
}

// The Chebyshev interpolant of (2 atanh(s) / s - 2) / z for z = s^2 <= 0.0295, highest power first.
// The relative error that it gives log is 5e-18.
static __constant__ double log_series[] = {
    0.14616585424888623, 0.15331710618210773, 0.18182889455674947, 0.22222211130259878,
    0.2857142862600327,  0.39999999999899444, 0.666666666666667};

// The result is NaN unless x is positive, normal and finite.
__device__ inline double log(double x) {
  // With x = 2^power (1 + f) and 1 + f between the roots of 1/2 and 2, log(1 + f) = 2 atanh(s).
  constexpr unsigned kUpperOfRoot = 0x3fe6a09e, kUpperOfLeast = 1 << 20, kNormals = 2046U << 20;
  const unsigned upper = __double2hiint(x);
  const int power = static_cast<int>(upper - kUpperOfRoot) >> 20;
  const unsigned reduced = upper - (static_cast<unsigned>(power) << 20);
  const double f =
      __hiloint2double(upper - kUpperOfLeast < kNormals ? reduced : ~0U, __double2loint(x)) - 1;
  const double s = f * reciprocal(2 + f), z = s * s;
  double series = log_series[0];
#pragma unroll
  for (int k = 1; k < 7; ++k) series = fma(series, z, log_series[k]);

  // Writing 2 s as f - s f leaves the largest term free of rounding.
  const double of_rest = fma(s, fma(z, series, -f), f), negated = -power;
  return fma(negated, exp_reduction[1], fma(negated, exp_reduction[2], of_rest));
}

}  // namespace sungpu::kinetics::branchless

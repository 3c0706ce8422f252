// Functions on SIMD vectors of doubles that need a version for each instruction set to be fast.
//
// Each works in place, and no lane's result depends on another lane. A width of 4 needs AVX2, and a
// width of 8 needs AVX-512; see instruction_sets.hpp.
#pragma once

#include <cmath>
#include <initializer_list>

#if defined(__x86_64__) && defined(__GLIBC__)
#include <immintrin.h>
#endif

#include "core/cpu/lanes.hpp"

namespace sungpu::cpu {

template <int Width>
using Doubles = typename Simd<double, Width>::Type;

template <int Width>
struct VectorMath {
  static void fill(Doubles<Width>& x, double value) { x = value - Doubles<Width>{}; }
  static void sqrt(Doubles<Width>& x) {
    for (int lane = 0; lane < Width; ++lane) x[lane] = std::sqrt(x[lane]);
  }
  static void exp(Doubles<Width>& x) {
    for (int lane = 0; lane < Width; ++lane) x[lane] = std::exp(x[lane]);
  }
  static void log(Doubles<Width>& x) {
    for (int lane = 0; lane < Width; ++lane) x[lane] = std::log(x[lane]);
  }
};

#if defined(__x86_64__) && defined(__GLIBC__)
// These are glibc's libmvec, which comes with libm. The vector function ABI fixes their names.
namespace libmvec {
[[gnu::const, gnu::target("avx2")]] Doubles<4> exp4(Doubles<4>) noexcept __asm__("_ZGVdN4v_exp");
[[gnu::const, gnu::target("avx2")]] Doubles<4> log4(Doubles<4>) noexcept __asm__("_ZGVdN4v_log");
}  // namespace libmvec

// GCC fills a vector lane by lane, unless the function that does so has its instruction set.
template <>
struct VectorMath<4> {
  [[gnu::target("avx2")]] static void fill(Doubles<4>& x, double v) { x = v - Doubles<4>{}; }
  [[gnu::target("avx2")]] static void sqrt(Doubles<4>& x) { x = _mm256_sqrt_pd(x); }
  [[gnu::target("avx2")]] static void exp(Doubles<4>& x) { x = libmvec::exp4(x); }
  [[gnu::target("avx2")]] static void log(Doubles<4>& x) { x = libmvec::log4(x); }
};

// libmvec looks its tables up by a gather, which takes longer than all of its arithmetic, and each
// call makes the caller save its registers. AVX-512 has instructions that need neither. The forms
// without a mask set off a false warning about an uninitialised value in GCC 12.
template <>
struct VectorMath<8> {
  [[gnu::target("avx512f")]] static void fill(Doubles<8>& x, double v) { x = v - Doubles<8>{}; }
  [[gnu::target("avx512f")]] static void sqrt(Doubles<8>& x) { x = _mm512_maskz_sqrt_pd(kAll, x); }

  // With x = k ln(2) + r and 16 k an integer, exp(x) = 2^k exp(r), where |r| <= ln(2) / 32.
  [[gnu::target("avx512f")]] static void exp(Doubles<8>& x) {
    // These are 2^(j / 16).
    constexpr Doubles<8> kLowerRoots{
        0x1.0000000000000p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0, 0x1.2387a6e756238p+0,
        0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0, 0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0};
    constexpr Doubles<8> kUpperRoots{
        0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0, 0x1.9c49182a3f090p+0,
        0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0, 0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0};
    // Beyond this limit the result is 0 or infinite anyway. A NaN passes through.
    const __m512d limit = _mm512_set1_pd(750);
    x = _mm512_maskz_min_pd(kAll, limit, _mm512_maskz_max_pd(kAll, -limit, x));

    // Adding this number rounds to sixteenths, and leaves their count in the lowest bits.
    constexpr double kRounder = 0x1.8p48;
    const Doubles<8> shifted = x * M_LOG2E + kRounder, k = shifted - kRounder;
    const Doubles<8> r = (x - k * kLn2Upper) - k * kLn2Lower;
    const Doubles<8> root =
        _mm512_permutex2var_pd(kLowerRoots, _mm512_castpd_si512(shifted), kUpperRoots);
    Doubles<8> series = r * (1.0 / 5040) + 1.0 / 720;
#pragma GCC unroll 5
    for (const double term : {1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1.0}) series = series * r + term;
    x = _mm512_maskz_scalef_pd(kAll, root * r * series + root, k);
  }

  // With x = 2^power (1 + f) and 1 + f between 3/4 and 3/2, log(1 + f) = 2 atanh(s).
  [[gnu::target("avx512f")]] static void log(Doubles<8>& x) {
    constexpr auto kNanBelowZero = _MM_MANTISSA_SIGN_ENUM(_MM_MANT_SIGN_nan | _MM_MANT_SIGN_zero);
    const Doubles<8> mantissa =
        _mm512_maskz_getmant_pd(kAll, x, _MM_MANT_NORM_p75_1p5, kNanBelowZero);
    const Doubles<8> power =
        _mm512_maskz_getexp_pd(kAll, x) - _mm512_maskz_getexp_pd(kAll, mantissa);
    const Doubles<8> f = mantissa - 1, s = f / (2 + f), z = s * s;
    Doubles<8> series = z * (2.0 / 23) + 2.0 / 21;
#pragma GCC unroll 9
    for (int odd = 19; odd > 1; odd -= 2) series = series * z + 2.0 / odd;

    // Writing 2 s as f - s f leaves the largest term free of rounding.
    x = power * kLn2Upper + (power * kLn2Lower + (s * (z * series - f) + f));
  }

 private:
  static constexpr __mmask8 kAll = 0xFF;

  // The sum of these is ln(2). The first has so few digits that its multiples here are exact.
  static constexpr double kLn2Upper = 0x1.62e42feep-1, kLn2Lower = 0x1.a39ef35793c76p-33;
};
#endif

}  // namespace sungpu::cpu

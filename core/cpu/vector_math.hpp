// Functions on SIMD vectors of doubles that need a version for each instruction set to be fast.
//
// Each works in place, and no lane's result depends on another lane. A width of 4 needs AVX2, and a
// width of 8 needs AVX-512; see instruction_sets.hpp.
#pragma once

#include <cmath>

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
[[gnu::const, gnu::target("avx512f")]] Doubles<8> exp8(Doubles<8>) noexcept __asm__("_ZGVeN8v_exp");
[[gnu::const, gnu::target("avx512f")]] Doubles<8> log8(Doubles<8>) noexcept __asm__("_ZGVeN8v_log");
}  // namespace libmvec

// GCC fills a vector lane by lane, unless the function that does so has its instruction set.
template <>
struct VectorMath<4> {
  [[gnu::target("avx2")]] static void fill(Doubles<4>& x, double v) { x = v - Doubles<4>{}; }
  [[gnu::target("avx2")]] static void sqrt(Doubles<4>& x) { x = _mm256_sqrt_pd(x); }
  [[gnu::target("avx2")]] static void exp(Doubles<4>& x) { x = libmvec::exp4(x); }
  [[gnu::target("avx2")]] static void log(Doubles<4>& x) { x = libmvec::log4(x); }
};

template <>
struct VectorMath<8> {
  [[gnu::target("avx512f")]] static void fill(Doubles<8>& x, double v) { x = v - Doubles<8>{}; }
  // The form without a mask sets off a false warning about an uninitialised value in GCC 12.
  [[gnu::target("avx512f")]] static void sqrt(Doubles<8>& x) { x = _mm512_maskz_sqrt_pd(0xFF, x); }
  [[gnu::target("avx512f")]] static void exp(Doubles<8>& x) { x = libmvec::exp8(x); }
  [[gnu::target("avx512f")]] static void log(Doubles<8>& x) { x = libmvec::log8(x); }
};
#endif

}  // namespace sungpu::cpu

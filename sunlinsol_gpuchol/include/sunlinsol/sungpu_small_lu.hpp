// The solver's LU factorisation for a block so small that one thread keeps it in its registers.
//
// This header is installed because <sungpu/integrator.hpp> compiles it into the user's kernel, and
// it may change in any release. It includes nothing but <math.h>, so that NVRTC can compile it.
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>  // NOLINT(modernize-deprecated-headers): device code uses the global names
#endif

#ifdef __CUDACC__
#define SUNGPU_INLINE __host__ __device__ __forceinline__
#else
#define SUNGPU_INLINE inline
#endif

// Loops with this mark have a constant length, and skip what they do not need by a test inside.
// Every array index is then a constant, so that a GPU keeps the arrays in registers.
#if defined(__CUDA_ARCH__)
#define SUNGPU_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SUNGPU_UNROLL
#else
#define SUNGPU_UNROLL _Pragma("GCC unroll 8")
#endif

namespace sungpu {

// An array that device code can index.
template <class T, int Size>
struct Fixed {
  SUNGPU_INLINE constexpr T& operator[](int k) { return values[k]; }
  SUNGPU_INLINE constexpr const T& operator[](int k) const { return values[k]; }

  T values[Size];  // NOLINT(modernize-avoid-c-arrays)
};

// Calls visit(k) for k = 0, 1, ... below Count.
template <int Count, class Visit>
SUNGPU_INLINE void unrolled(const Visit& visit) {
  SUNGPU_UNROLL
  for (int k = 0; k < Count; ++k) visit(k);
}

// Returns 1 / value. On the GPU it leaves out the slow path that a division takes for special
// cases, and is accurate to a unit in the last place unless the value or its inverse is subnormal.
SUNGPU_INLINE double reciprocal(double value) {
#ifdef __CUDA_ARCH__
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const double error = fma(-value, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
#else
  return 1 / value;
#endif
}

// A factorisation without exchanges, for use in a Newton iteration. It has the check of the batched
// kernels: the growth must be bounded, either plainly or with each unknown scaled by its column.
// The manual's page on the guarantee defines those terms.
template <int N>
class SmallLu {
 public:
  static constexpr double kMostGrowth = 0x1p26;

  // Factors the matrix whose entry (i, j) is entry(i, j), and returns whether the factors pass.
  template <class Entry>
  SUNGPU_INLINE bool factor(const Entry& entry) {
    Vector row_size;
    unrolled<N>([&](int i) {
      row_size[i] = fabs(lu_[i][0] = entry(i, 0));
      unrolled<N - 1>([&](int j) { row_size[i] += fabs(lu_[i][j + 1] = entry(i, j + 1)); });
    });
    unrolled<N>([&](int k) { eliminate(k); });

    // Any other pivot that is zero makes the multipliers below it infinite or NaN.
    if (!(fabs(lu_[N - 1][N - 1]) < 0x1p1000)) return false;
    return growth_is_bounded(row_size) || scaled_growth_is_bounded(entry);
  }

  // Overwrites a right-hand side by the solution.
  SUNGPU_INLINE void solve(double* x) const {
    unrolled<N>([&](int i) {
      unrolled<N>([&](int k) {
        if (k < i) x[i] -= lu_[i][k] * x[k];
      });
    });
    unrolled<N>([&](int rows_below) {
      const int i = N - 1 - rows_below;
      unrolled<N>([&](int k) {
        if (k < rows_below) x[i] -= lu_[i][N - 1 - k] * x[N - 1 - k];
      });
      x[i] *= lu_[i][i];
    });
  }

 private:
  using Vector = Fixed<double, N>;

  SUNGPU_INLINE void eliminate(int k) {
    const double inverse = lu_[k][k] = reciprocal(lu_[k][k]);
    unrolled<N>([&](int i) {
      if (i <= k) return;
      const double multiplier = lu_[i][k] *= inverse;
      unrolled<N>([&](int j) {
        if (j > k) lu_[i][j] -= multiplier * lu_[k][j];
      });
    });
  }

  // A substitution with |L| turns the sizes h of the rows into y, and the growth in row i is at
  // most 2 y_i / h_i.
  SUNGPU_INLINE bool growth_is_bounded(const Vector& h) const {
    Vector y = h;
    bool bounded = true;
    unrolled<N>([&](int i) {
      unrolled<N>([&](int k) {
        if (k < i) y[i] += fabs(lu_[i][k]) * y[k];
      });
      bounded &= y[i] < (kMostGrowth / 2) * h[i];
    });
    return bounded;
  }

  // No pivot may be much larger than its entry of the matrix either. That reveals an earlier tiny
  // pivot which the scaling has hidden.
  template <class Entry>
  SUNGPU_INLINE bool scaled_growth_is_bounded(const Entry& entry) const {
    Vector row_size{};
    bool bounded = true;
    unrolled<N>([&](int j) {
      double column_size = 0;
      unrolled<N>([&](int i) { column_size += fabs(entry(i, j)); });
      const double unit = reciprocal(column_size);
      unrolled<N>([&](int i) { row_size[i] += fabs(entry(i, j)) * unit; });
      bounded &= fabs(lu_[j][j] * entry(j, j)) * kMostGrowth >= 1;
    });
    return bounded && growth_is_bounded(row_size);
  }

  // The multipliers lie below the diagonal, and the inverses of the pivots on it.
  Fixed<Vector, N> lu_;
};

}  // namespace sungpu

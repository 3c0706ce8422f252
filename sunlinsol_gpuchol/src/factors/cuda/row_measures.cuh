// The measures of factors/factor_check.hpp that each row of a block gives by itself, for checks
// that run after the factors have been stored.
//
// These checks do not compute the usual bound on the condition number, which would take as long as
// a solve. If a block's rows are diagonally dominant, Varah's bound (1975) is used instead. For any
// other block the bound is infinite, so the block is not proven regular; see kUnproven in
// factors/block_status.hpp. Varah's bound is not in the norm of the guarantee, so it does not prove
// factors in single precision accurate.
#pragma once

#include "factors/cuda/measures.cuh"
#include "factors/row_kernels.hpp"

namespace sungpu::cuda {

struct RowSums {
  // Adds an entry, whose column has the scale c.
  __device__ void add(double value, double c, bool on_diagonal) {
    if (on_diagonal) diagonal = fabs(value);
    plain_h += fabs(value);
    h += fabs(value) * c;
  }

  // Returns all measures but the growth that the row's entries of L cause. Cholesky needs no more,
  // and does not read h. `inverse` is 1 / d for the pivot with the index `pivot`.
  __device__ Measures measures(FactorCheck check, int pivot, double inverse) const {
    Measures m;
    m.condition = Measures::kept(plain_h / fmax(2 * diagonal - plain_h, 0.0));
    if (check.cholesky) {
      m.note_growth(1, 1);
      m.note_size(sqrt(diagonal));
      m.note_sign(pivot, inverse);
    } else {
      m.note_size(h);
      m.note_pivot(inverse, diagonal, check.fill_may_pivot);
    }
    return m;
  }

  double diagonal = 0, plain_h = 0, h = 0;
};

__device__ inline float largest_in_warp(float value) {
  for (int step = kWarp / 2; step > 0; step /= 2) {
    value = fmaxf(value, __shfl_xor_sync(kWholeWarp, value, step));
  }
  return value;
}

// The largest value of each measure over the rows of a block with n unknowns. All members start at
// zero. The first pivot k that is not positive is recorded as n - k, so that it too is a maximum.
struct Maxima {
  __device__ void note(const Measures& m, int n) {
    raise_to(m.growth, &growth);
    raise_to(m.plain_growth, &plain_growth);
    raise_to(m.condition, &condition);
    if (m.first_not_positive == Measures::kNoPivot) return;
    atomicMax(&pivots_from_first_not_positive, n - m.first_not_positive);
  }

  // Does the same for a whole warp, whose lanes all work on one block.
  __device__ void note_as_warp(Measures m, int n) {
    const float largest_condition = largest_in_warp(m.condition);
    m = combine_over_group<kWarp>(m);
    m.condition = largest_condition;
    if (threadIdx.x % kWarp == 0) note(m, n);
  }

  __device__ int status(FactorCheck check, const int* order, int n) const {
    const int pivots = pivots_from_first_not_positive;
    const Measures m{growth, plain_growth, check.single ? HUGE_VALF : condition,
                     pivots > 0 ? n - pivots : Measures::kNoPivot};
    return check.judge(m, order, n);
  }

  float growth, plain_growth, condition;
  int pivots_from_first_not_positive;
};

}  // namespace sungpu::cuda

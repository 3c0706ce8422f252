// The check of factors that were computed without exchanges. Every kernel measures the same three
// numbers of a block, and this file judges them. docs/guide/guarantee.md derives the limits.
//
// A block is factored as  F = (D + L) D^-1 (D + U).  With e a vector of ones:
//
//   s = |A|^T e                     the size of each column; for Cholesky, its diagonal's root
//   c = 1 / s                       the natural size of each unknown
//   h = |A| c                       the size of each row
//   g = |D + L| |D^-1| |D + U| c    what bounds the rounding errors in each row
//
// The *growth* is the largest g_i / h_i, and the *plain growth* is the same with c = e, that is, in
// the caller's own units. The growth also covers each |d_k / a_kk|. No scaling changes that ratio,
// so it shows a tiny pivot even in units that make it look harmless. The *condition* is an upper
// bound on  || diag(s) |F^-1| h ||,  which comes from one substitution with each triangle in which
// nothing is allowed to cancel:
//
//   y_i = h_i + sum over k < i of |l_ik| y_k / |d_k|
//   w_j = s_j + sum over k < j of |u_kj| w_k / |d_k|
//   condition = sum over k of y_k w_k / |d_k|
//
// That is the elimination of a block with y as one more column and w as one more row, so kernels
// call the two its *border*.
//
// The border also bounds the growth. Row k of U is row k of A less multiples of earlier rows, so
// |D + U| c <= y by induction, and therefore g <= 2 y - h. A *plain y*, which starts from |A| e,
// bounds the plain growth in the same way. A kernel may accept a block on these bounds, and then
// need not form g.
#pragma once

#include <climits>
#include <cmath>

#include "core/portability.hpp"
#include "factors/block_status.hpp"

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "The accuracy checks need infinities and NaN: compile without -ffast-math"
#endif

namespace sungpu {

// What a kernel, or one of its threads, has measured of a block.
struct Measures {
  static constexpr int kNoPivot = INT_MAX;

  // If the sizes of all columns and rows lie between these limits, no product in the elimination
  // can lose anything that matters to underflow.
  static constexpr double kLargestSize = 0x1p400;
  static constexpr double kLeastSize = 0x1p-400;

  // Converts a ratio to the float that is kept. NaN becomes infinity, so that taking a maximum
  // cannot drop it.
  SUNGPU_HOST_DEVICE static float kept(double ratio) {
    return ratio < 0x1p127 ? static_cast<float>(ratio) : HUGE_VALF;
  }

  SUNGPU_HOST_DEVICE void note_growth(double scaled, double plain) {
    growth = fmaxf(growth, kept(scaled));
    plain_growth = fmaxf(plain_growth, kept(plain));
  }

  // Notes the border's bounds on the growth of row i. `scaled` is y_i / h_i, `plain` is the same
  // ratio with c = e, and `term` is y_i w_i / |d_i|. The bounds hold only if nothing in the
  // elimination overflowed, and an overflow would have made some row's term infinite.
  SUNGPU_HOST_DEVICE void bound_growth(double scaled, double plain, double term) {
    note_growth(2 * scaled, 2 * plain);
    reject_unless(term < HUGE_VAL);
  }

  // Notes |d_k / a_kk| as growth, given the pivot's inverse 1 / d_k and the diagonal entry a_kk.
  SUNGPU_HOST_DEVICE void note_pivot(double inverse, double diagonal, bool fill_may_pivot) {
    if (fill_may_pivot && diagonal == 0) return;
    growth = fmaxf(growth, 1 / kept(std::fabs(inverse * diagonal)));
  }

  SUNGPU_HOST_DEVICE void note_size(double size) {
    reject_unless(size >= kLeastSize && size <= kLargestSize);
  }

  // Keeps track of the first pivot that is not positive and finite. `value` may be the pivot or its
  // inverse.
  SUNGPU_HOST_DEVICE void note_sign(int pivot, double value) {
    if (!(value > 0 && value < HUGE_VAL) && pivot < first_not_positive) first_not_positive = pivot;
  }

  SUNGPU_HOST_DEVICE void reject_unless(bool usable) {
    if (!usable) growth = plain_growth = HUGE_VALF;
  }

  float growth = 0, plain_growth = 0, condition = 0;
  int first_not_positive = kNoPivot;
};

struct FactorCheck {
  // Up to this growth, a block of condition 1e5 is solved with a relative error of 1e-7.
  static constexpr float kMostGrowth = 0x1p13F;

  // Up to this growth, the backward error keeps half of the digits.
  static constexpr float kMostLooseGrowth = 0x1p26F;

  // These two limits bound the error of a solution. The first, times the roundoff of a double, is
  // 2e-7. The second, times twice the roundoff of a float, is 8e-3.
  static constexpr float kMostCondition = 0x1p31F;
  static constexpr float kMostAmplificationInSingle = 0x1p16F;

  // Returns the status of a block with these measures. `order` holds the unknown of each of the n
  // pivots. `single` says that the factors are rounded to floats.
  SUNGPU_HOST_DEVICE int judge(const Measures& m, const int* order, int n, bool single) const {
    if (cholesky && m.first_not_positive != Measures::kNoPivot) {
      return block_status::bad_pivot(order[m.first_not_positive]);
    }
    if (!is_stable(m, single)) return block_status::kRejected;
    if (for_newton) return block_status::kFactored;

    const float larger_growth = cholesky ? m.growth : fmaxf(m.growth, m.plain_growth);
    if (single) {
      const bool accurate = larger_growth * m.condition <= kMostAmplificationInSingle;
      return accurate ? block_status::kFactored : block_status::kRejected;
    }
    // The rounding errors are at most n roundoffs of g. Within these limits they are too small to
    // have made a singular block look regular.
    const bool regular =
        m.condition <= kMostCondition && static_cast<float>(n) * m.growth * m.condition <= 0x1p50F;
    if (regular) return block_status::kFactored;
    return cholesky || larger_growth <= kMostGrowth ? block_status::kUnproven
                                                    : block_status::kRejected;
  }

  // Returns whether the growth is acceptable. Cholesky needs no limit, because positive pivots
  // bound the growth by themselves.
  SUNGPU_HOST_DEVICE bool is_stable(const Measures& m, bool single) const {
    if (cholesky) return m.growth < HUGE_VALF;
    if (!for_newton) return m.growth <= kMostGrowth && m.plain_growth <= kMostLooseGrowth;
    return fminf(m.growth, m.plain_growth) <= (single ? kMostGrowth : kMostLooseGrowth);
  }

  bool cholesky = false;

  // Set if the solves serve a Newton iteration. The iteration tests its own convergence, so the
  // solves need only a small backward error.
  bool for_newton = false;

  // Set if row exchanges may have put a pivot where the block has no entry. Such a pivot has no
  // ratio |d_k / a_kk| to judge.
  bool fill_may_pivot = false;
};

}  // namespace sungpu

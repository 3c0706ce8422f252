// The check of factors that were computed without row exchanges. Every kernel measures three
// numbers of a block: the growth, the plain growth and the condition, which are defined below. This
// file derives the block's status from them. docs/guide/guarantee.md derives the limits.
//
// A block is factored as  F = (D + L) D^-1 (D + U).  With e a vector of ones:
//
//   s = |A|^T e                     the size of each column; for Cholesky, its diagonal's root
//   c = 1 / s                       the natural size of each unknown
//   h = |A| c                       the size of each row
//   g = |D + L| |D^-1| |D + U| c    what bounds the rounding errors in each row
//
// The *growth* is the largest g_i / h_i. The *plain growth* is the same maximum computed with
// c = e, that is, without scaling the unknowns. The growth is also raised to at least |d_k / a_kk|
// for each pivot d_k. No scaling changes that ratio, so it reveals an earlier tiny pivot even if
// the matrix is scaled so that the pivot looks harmless. The *condition* is an upper bound on
// || diag(s) |F^-1| h ||. It comes from one substitution with each triangle, done on absolute
// values so that nothing cancels:
//
//   y_i = h_i + sum over k < i of |l_ik| y_k / |d_k|
//   w_j = s_j + sum over k < j of |u_kj| w_k / |d_k|
//   condition = sum over k of y_k w_k / |d_k|
//
// These sums are what an elimination computes if the block has y as one more column and w as one
// more row. The kernels therefore call y and w the block's *border*.
//
// The border also bounds the growth. Row k of U is row k of A minus multiples of earlier rows, so
// |D + U| c <= y by induction, and therefore g <= 2 y - h. The *plain y* is y computed from |A| e
// in place of h, and it bounds the plain growth in the same way. If these bounds are within the
// limits, a kernel may accept the block without computing g.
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

  // Converts a ratio to a float, the type in which measures are stored. A ratio that is too large,
  // or NaN, becomes infinity. fmaxf() would ignore a NaN, and the block would wrongly be accepted.
  SUNGPU_HOST_DEVICE static float kept(double ratio) {
    return ratio < 0x1p127 ? static_cast<float>(ratio) : HUGE_VALF;
  }

  SUNGPU_HOST_DEVICE void note_growth(double scaled, double plain) {
    growth = fmaxf(growth, kept(scaled));
    plain_growth = fmaxf(plain_growth, kept(plain));
  }

  // Records upper bounds on the growth and the plain growth of row i, in the symbols of this file's
  // opening comment. `scaled` is y_i / h_i, `plain` is the same ratio with c = e, and `term` is
  // y_i w_i / |d_i|. The bounds hold only if nothing in the elimination overflowed. An overflow
  // makes `term` infinite or NaN for some row, so the block is rejected in that case.
  SUNGPU_HOST_DEVICE void bound_growth(double scaled, double plain, double term) {
    note_growth(2 * scaled, 2 * plain);
    reject_unless(term < HUGE_VAL);
  }

  // Raises `growth` to at least |d_k / a_kk|. `inverse` is the pivot's inverse 1 / d_k, and
  // `diagonal` is the matrix's entry a_kk.
  SUNGPU_HOST_DEVICE void note_pivot(double inverse, double diagonal, bool fill_may_pivot) {
    if (fill_may_pivot && diagonal == 0) return;
    growth = fmaxf(growth, 1 / kept(std::fabs(inverse * diagonal)));
  }

  SUNGPU_HOST_DEVICE static bool is_in_range(double size) {
    return size >= kLeastSize && size <= kLargestSize;
  }
  SUNGPU_HOST_DEVICE void note_size(double size) { reject_unless(is_in_range(size)); }

  // Lowers `first_not_positive` to the index `pivot`, unless `value` is positive and finite.
  // `value` may be the pivot's value or its inverse.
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
  // If the growth is at most this limit, a block whose condition number is 1e5 is solved with a
  // relative error of 1e-7.
  static constexpr float kMostGrowth = 0x1p13F;

  // If the growth is at most this limit, the backward error is at most about the square root of a
  // double's roundoff.
  static constexpr float kMostLooseGrowth = 0x1p26F;

  // These two limits bound the error of a solution. kMostCondition limits the condition, and
  // multiplied by the roundoff of a double it is 2e-7. kMostAmplificationInSingle limits growth
  // times condition for factors that are stored as floats, and multiplied by twice the roundoff of
  // a float it is 8e-3.
  static constexpr float kMostCondition = 0x1p31F;
  static constexpr float kMostAmplificationInSingle = 0x1p16F;

  // Returns the status of a block with the measures `m`. order[k] is the unknown that pivot k
  // eliminates, and n is the number of pivots.
  SUNGPU_HOST_DEVICE int judge(const Measures& m, const int* order, int n) const {
    if (cholesky && m.first_not_positive != Measures::kNoPivot) {
      return block_status::bad_pivot(order[m.first_not_positive]);
    }
    if (!is_stable(m)) return block_status::kRejected;
    if (for_newton) return block_status::kFactored;

    const float larger_growth = cholesky ? m.growth : fmaxf(m.growth, m.plain_growth);
    if (single) {
      const bool accurate = larger_growth * m.condition <= kMostAmplificationInSingle;
      return accurate ? block_status::kFactored : block_status::kRejected;
    }
    // The factorisation's rounding errors are at most n times the roundoff (2^-53) times g. If n *
    // growth * condition is at most 2^50, those errors are too small to have made a singular block
    // look regular.
    const bool regular =
        m.condition <= kMostCondition && static_cast<float>(n) * m.growth * m.condition <= 0x1p50F;
    if (regular) return block_status::kFactored;
    return cholesky || larger_growth <= kMostGrowth ? block_status::kUnproven
                                                    : block_status::kRejected;
  }

  // Returns whether the growth is acceptable. For Cholesky it need only be finite, because positive
  // pivots already guarantee that the growth is small.
  SUNGPU_HOST_DEVICE bool is_stable(const Measures& m) const {
    if (cholesky) return m.growth < HUGE_VALF;
    if (!for_newton) return m.growth <= kMostGrowth && m.plain_growth <= kMostLooseGrowth;
    return fminf(m.growth, m.plain_growth) <= (single ? kMostGrowth : kMostLooseGrowth);
  }

  bool cholesky = false;

  // True if the solves are part of a Newton iteration. The iteration tests its own convergence, so
  // the solves need only a small backward error, and the condition is not tested.
  bool for_newton = false;

  // True if row exchanges may have put a pivot d_k where the block has no entry. The ratio
  // |d_k / a_kk| would be infinite there, so it is left out of the growth wherever a_kk is zero.
  bool fill_may_pivot = false;

  // True if the factors are stored as floats. The Factors that store them set this.
  bool single = false;
};

}  // namespace sungpu

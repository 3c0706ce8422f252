// Computes the measures of factors/factor_check.hpp for a group of blocks, with one SIMD lane for
// each block. The check reads an array in the plan's layout twice: first while the array holds the
// blocks, and again when it holds their factors.
#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "core/cpu/lanes.hpp"
#include "factors/factor_check.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

template <int Width>
class GroupCheck {
  using Vector = typename Group<Width>::Lanes;

 public:
  // A width of 1 uses a plain double, because GCC would keep a vector of one lane on the stack.
  using Lanes = std::conditional_t<Width == 1, double, Vector>;

  // The measures of one pivot's row and column. factors/factor_check.hpp defines the symbols.
  struct Pivot {
    Lanes diagonal, c, y, w;
    Lanes h, plain_h;
    Lanes g, plain_g;
  };

  // `pivots` has one element for each pivot.
  GroupCheck(const symbolic::Plan& plan, FactorCheck check, const void* values, Pivot* pivots)
      : plan_(plan), check_(check), values_(static_cast<const Lanes*>(values)), pivots_(pivots) {}

  void measure_block() {
    for (int k = 0; k < plan_.size(); ++k) {
      pivots_[k] = Pivot();
      size_of(pivots_[k].diagonal, values_[k]);
    }
    measure_columns();
    for (int k = 0; k < plan_.size(); ++k) pivots_[k].c = 1 / pivots_[k].w;
    for (int k = 0; k < plan_.size(); ++k) {
      Pivot& pivot = pivots_[k];
      const Lanes c = pivot.c;
      Lanes h = pivot.h + pivot.diagonal * c, plain_h = pivot.plain_h + pivot.diagonal;
      for_each_in_both(
          k,
          [&](Pivot& row, const Lanes& size) {
            row.h += size * c;
            row.plain_h += size;
          },
          [&](const Pivot& column, const Lanes& size) {
            h += size * column.c;
            plain_h += size;
          });
      pivot.y = pivot.h = h;
      pivot.plain_h = plain_h;
      range_.bound(Vector{pivot.w}, Measures::kLargestSize);
      range_.bound(Vector{c}, 1 / Measures::kLeastSize);
      range_.bound(Vector{1 / h}, 1 / Measures::kLeastSize);
    }
  }

  std::array<Measures, Width> measure_factors() {
    for (int k = 0; k < plan_.size(); ++k) check_.cholesky ? pass_on_border(k) : pass_on_all(k);

    std::array<Measures, Width> measures{};
    for (int lane = 0; lane < Width; ++lane) {
      Measures& m = measures[lane];
      m.note_growth(growth_[lane], plain_growth_[lane]);
      m.condition = Measures::kept(Vector{condition_}[lane]);
      m.reject_unless(!range_.exceeded(lane));
      if (!check_.cholesky) continue;
      m.note_growth(1, 1);
      for (int k = 0; k < plan_.size(); ++k) m.note_sign(k, Vector{values_[k]}[lane]);
    }
    return measures;
  }

 private:
  static void size_of(Lanes& size, const Lanes& value) {
    if constexpr (Width == 1) {
      size = std::fabs(value);
    } else {
      Sizes<Width>::size_of(size, value);
    }
  }

  // Calls visit(other pivot, absolute value) for each entry in column k of L, or in row k of U.
  template <class Visit>
  void for_each_in(const symbolic::Triangle& triangle, int k, const Visit& visit) const {
    const Lanes* value = values_ + triangle.value_start[k];
    Pivot* pivots = pivots_;
    for (const int other : triangle.indices(k)) {
      Lanes size;
      size_of(size, *value++);
      visit(pivots[other], size);
    }
  }

  // Calls in_column() for each entry in column k of L, and in_row() for each entry in row k of U,
  // in no particular order. If the matrix is symmetric, that column and that row share their
  // storage, so one pass makes both calls.
  template <class InColumn, class InRow>
  void for_each_in_both(int k, const InColumn& in_column, const InRow& in_row) const {
    if (!plan_.symmetric()) {
      for_each_in(plan_.lower, k, in_column);
      return for_each_in(plan_.upper(), k, in_row);
    }
    for_each_in(plan_.lower, k, [&](Pivot& other, const Lanes& size) {
      in_column(other, size);
      in_row(other, size);
    });
  }

  // Computes each column's size s, and stores it in `Pivot::w`, because the sum that defines w
  // starts from s. See factors/factor_check.hpp.
  void measure_columns() {
    for (int k = 0; k < plan_.size(); ++k) {
      Lanes sum = pivots_[k].diagonal;
      if (check_.cholesky) {
        Vector root{sum};
        for (int lane = 0; lane < Width; ++lane) root[lane] = std::sqrt(root[lane]);
        std::memcpy(&sum, &root, sizeof sum);
      } else {
        for_each_in_both(
            k, [&](const Pivot&, const Lanes& size) { sum += size; },
            [](Pivot& column, const Lanes& size) { column.w += size; });
      }
      pivots_[k].w += sum;
    }
  }

  // Adds pivot k's contribution to the bound on the condition number, and to the y and w of later
  // pivots; factors/factor_check.hpp gives the formulas. The function must already have been called
  // for all earlier pivots, so that the y and w of pivot k are final.
  void pass_on_border(int k) {
    Lanes inverse;
    size_of(inverse, values_[k]);
    const Lanes y = pivots_[k].y * inverse, w = pivots_[k].w * inverse;
    condition_ += y * pivots_[k].w;
    for_each_in_both(
        k, [&](Pivot& row, const Lanes& size) { row.y += size * y; },
        [&](Pivot& column, const Lanes& size) { column.w += size * w; });
  }

  // Does the work of pass_on_border(), and measures the growth in the same passes over L and U.
  void pass_on_all(int k) {
    const Pivot pivot = pivots_[k];
    Lanes inverse;
    size_of(inverse, values_[k]);
    const Lanes y = pivot.y * inverse, w = pivot.w * inverse;
    condition_ += y * pivot.w;

    Lanes row{}, plain_row{};
    for_each_in(plan_.upper(), k, [&](Pivot& column, const Lanes& size) {
      row += size * column.c;
      plain_row += size;
      column.w += size * w;
    });
    row = pivot.c + row * inverse;
    plain_row = 1 + plain_row * inverse;
    for_each_in(plan_.lower, k, [&](Pivot& later, const Lanes& size) {
      later.g += size * row;
      later.plain_g += size * plain_row;
      later.y += size * y;
    });

    const Lanes pivot_size = 1 / inverse;
    Vector diagonal{pivot.diagonal};
    for (int lane = 0; check_.fill_may_pivot && lane < Width; ++lane) {
      if (diagonal[lane] == 0) diagonal[lane] = HUGE_VAL;
    }
    growth_.include(Vector{pivot_size} / diagonal);
    growth_.include(Vector{(pivot.g + pivot_size * row) / pivot.h});
    plain_growth_.include(Vector{(pivot.plain_g + pivot_size * plain_row) / pivot.plain_h});
  }

  Sizes<Width> range_;
  Largest<Width> growth_, plain_growth_;
  Lanes condition_{};
  const symbolic::Plan& plan_;
  FactorCheck check_;
  const Lanes* values_;
  Pivot* pivots_;
};

}  // namespace sungpu::cpu

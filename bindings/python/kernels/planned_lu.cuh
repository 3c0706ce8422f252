// A sparse LU factorisation for one team, by the plan that _code/elimination.py has written into a
// Model. It has the check of SmallLu, whose file explains it.
#pragma once

#include "lanes.cuh"

template <class Model>
class PlannedLu {
 public:
  // The entries have the plan's positions. The factors take their place, with the inverses of the
  // pivots on the diagonal.
  SUNGPU_INLINE explicit PlannedLu(double* entries) : entries_(entries) {}

  struct Verdict {
    bool passes;
    bool is_finite;  // only the check without scales says this of the entries
  };

  // Factors the entries. With `scales`, the check scales each unknown by its column. `units` and
  // `sizes` have room for a value for each unknown.
  SUNGPU_INLINE Verdict factor(bool scales, double* units, double* sizes) const {
    // A sum that starts from -0 needs no first addition.
    const auto nothing = [](Offset) { return -0.0; };
    const auto add_size = [&](double sum, Offset a, Offset) { return sum + fabs(a.in(entries_)); };
    if (scales) {
      Model::columns(sweep(units, nothing, add_size,
                           [](Offset, double sum) { return sungpu::reciprocal(sum); }));
      Model::rows(sweep(sizes, nothing, [&](double sum, Offset entry, Offset j) {
        return sum + fabs(entry.in(entries_)) * j.in(units);
      }));
    } else {
      Model::rows(sweep(sizes, nothing, add_size));
    }
    Fixed<double, (kN + Team::kCount - 1) / Team::kCount> row_size, diagonal;
    Team::template share<kN>([&](int own, int i) {
      row_size[own] = sizes[i];
      diagonal[own] = entries_[i];
    });
    Team::sync();

    eliminate();
    Model::forward(update(sizes, [&](double size, Offset entry, Offset k) {
      return size + fabs(entry.in(entries_)) * k.in(sizes);
    }));
    constexpr double kMostGrowth = sungpu::SmallLu<1>::kMostGrowth;
    bool passes = true, is_finite = true;
    Team::template share<kN>([&](int own, int i) {
      const double inverse = entries_[i] = sungpu::reciprocal(entries_[i]);
      passes &= fabs(inverse) < 0x1p1000 && sizes[i] < kMostGrowth / 2 * row_size[own] &&
                (!scales || fabs(inverse * diagonal[own]) * kMostGrowth >= 1);
    });
    if (Team::all(passes)) return {true, true};
    Team::template share<kN>([&](int own, int) { is_finite &= isfinite(row_size[own]); });
    return {false, Team::all(is_finite)};
  }

  // Overwrites a right-hand side by the solution. The team must be synchronised, and is so again.
  SUNGPU_INLINE void solve(double* x) const {
    const auto subtract = [&](double sum, Offset entry, Offset k) {
      return sum - entry.in(entries_)*k.in(x);
    };
    Model::forward(update(x, subtract));
    Model::backward(sweep(
        x, [&](Offset i) { return i.in(x); }, subtract,
        [&](Offset i, double sum) { return sum * i.in(entries_); }));
  }

 private:
  using Team = typename Model::Team;
  static constexpr int kN = Model::kSystem;

  struct Keep {
    SUNGPU_INLINE double operator()(Offset /*target*/, double value) const { return value; }
  };

  template <class Start, class Add, class Finish = Keep>
  SUNGPU_INLINE static auto sweep(double* out, Start start, Add add, Finish finish = {}) {
    return Sweep<Team, Start, Add, Finish>{out, start, add, finish};
  }
  template <class Add>
  SUNGPU_INLINE static auto update(double* values, Add add) {
    return sweep(
        values, [values](Offset target) { return target.in(values); }, add);
  }

  SUNGPU_INLINE void eliminate() const {
    double* a = entries_;
    const auto divide = [a](double entry, Offset, Offset pivot) {
      return entry * sungpu::reciprocal(pivot.in(a));
    };
    const auto subtract = [a](double entry, Offset lower, Offset upper) {
      return entry - lower.in(a)*upper.in(a);
    };
    Model::eliminate(update(a, divide), update(a, subtract));
  }

  double* entries_;
};

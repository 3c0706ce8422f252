// Returns unknowns that have become negative to zero, and keeps the problem's linear invariants.
//
// An invariant w satisfies w^T f = 0 everywhere, and so w^T J = 0. A move along any combination of
// the Jacobian's columns therefore keeps all of them, although they are not known. In chemistry,
// column i holds the reactions that consume species i, and the move takes what a step has overdrawn
// back from their products. If those become negative in turn, the next direction is combined with
// the earlier ones so that it leaves their unknowns at zero, as in Gaussian elimination.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

// The vectors that the directions take, after those of the method.
inline constexpr int kDirections = 6;

template <class Workspace>
class NonNegative {
 public:
  SUNGPU_INLINE NonNegative(const Context<Workspace>& context, int first_vector, double* y)
      : c_(context), work_(context.work), first_vector_(first_vector), y_(y) {}

  // Returns whether every deficit was made up by moves, and these were no larger than a step's
  // error may be. Any other deficit is set to zero all the same. One that the caller's own state
  // had is not judged.
  SUNGPU_INLINE bool enforce() {
    Pivots pivots{};  // As a member, its variable index would keep all scalars out of registers.
    double travel = 0;
    int i = most_negative();
    for (int moves = 4 * c_.problem.n; i >= 0 && moves > 0; --moves, i = most_negative()) {
      const double deficit = -shared(y_, i);
      if (kept_ == kDirections) kept_ = 0;
      bool raised = raise(i, pivots);
      if (!raised && kept_ > 0) {
        kept_ = 0;
        raised = raise(i, pivots);
      }
      if (shared(work_.vector(kState), i) >= 0) {
        const auto move = [&](int j) { return deficit * direction(kept_ - 1)[j]; };
        travel += raised ? c_.error_norm(move) : infinity();
      }
      work_.each([&](int k) {
        if (k == i) y_[k] = 0;
      });
    }
    work_.each([&](int k) {
      if (y_[k] < 0 && c_.has_role(k, role::kNonNegative)) y_[k] = 0;
    });
    return travel <= kMostTravel && i < 0;
  }

  // Moves the values towards a state that has no deficit, sound(i), just until they have none
  // either. It leaves them alone if that takes a larger move than a step's error may be.
  template <class State>
  SUNGPU_INLINE void pull_towards(const State& sound) const {
    double most = 0;
    int deepest = -1;
    work_.each([&](int i) {
      const bool lacks = y_[i] < 0 && c_.has_role(i, role::kNonNegative);
      const double share = lacks ? y_[i] / (y_[i] - sound(i)) : 0;
      if (!(share > most)) return;
      most = share;
      deepest = i;
    });
    const int chosen = work_.best(most, deepest);
    const double share = work_.sum(chosen == deepest ? most : 0);
    const auto move = [&](int i) { return share * (sound(i) - y_[i]); };
    if (share <= 1 && c_.error_norm(move) <= kMostTravel)
      work_.each([&](int i) { y_[i] += move(i); });
  }

 private:
  static constexpr double kMostTravel = 2;  // in the error norm

  using Pivots = Fixed<int, kDirections>;

  // A negative value below this fraction of its tolerance is not worth a move.
  static constexpr double kNegligible = 0x1p-45;

  SUNGPU_INLINE double* direction(int k) const { return work_.vector(first_vector_ + k); }

  // Returns the unknown that lies farthest below zero in units of its tolerance, or -1.
  SUNGPU_INLINE int most_negative() const {
    double deepest = kNegligible;
    int index = -1;
    work_.each([&](int i) {
      const double depth = -y_[i] * work_.vector(kWeight)[i];
      if (!(depth > deepest && c_.has_role(i, role::kNonNegative))) return;
      deepest = depth;
      index = i;
    });
    return work_.best(deepest, index);
  }

  // Tries the unknown's own column, and then the others that have an entry in its row.
  SUNGPU_INLINE bool raise(int i, Pivots& pivots) {
    const JacobianPattern& pattern = c_.problem.pattern;
    for (int entry = pattern.row_start[i] - 1; entry < pattern.row_start[i + 1]; ++entry) {
      const bool own = entry < pattern.row_start[i];
      if (!own && pattern.column[entry] == i) continue;
      if (raise_along(i, own ? i : pattern.column[entry], pivots)) return true;
    }
    return false;
  }

  // Refuses a move that changes another unknown by more than its tolerance and by much more than
  // the deficit, as the column of a catalyst would. It also refuses a column that the earlier
  // directions cancel, since the rounding errors that are left of it keep no invariant.
  SUNGPU_INLINE bool raise_along(int i, int column, Pivots& pivots) {
    double* d = direction(kept_);
    load_column(column, d);
    const double deficit = -shared(y_, i);
    double least_pivot = 0;
    work_.each([&](int j) {
      least_pivot += fabs(d[j]) * lesser(deficit * work_.vector(kWeight)[j], 1e-3);
    });
    for (int k = 0; k < kept_; ++k) {
      const double factor = shared(d, pivots[k]);
      work_.each([&](int j) { d[j] -= factor * direction(k)[j]; });
    }
    const double pivot = shared(d, i);
    if (!(fabs(pivot) > work_.sum(least_pivot))) return false;
    double excess = 0;
    work_.each([&](int j) {
      d[j] /= pivot;
      const bool small = fabs(d[j]) <= 64 || fabs(d[j]) * deficit * work_.vector(kWeight)[j] <= 1;
      excess += small ? 0 : 1;
    });
    if (work_.sum(excess) > 0) return false;
    work_.each([&](int j) { y_[j] += deficit * d[j]; });
    pivots[kept_++] = i;
    return true;
  }

  SUNGPU_INLINE void load_column(int column, double* to) const {
    const Problem& problem = c_.problem;
    const int first = problem.pattern.column_start[column];
    const int length = problem.pattern.column_start[column + 1] - first;
    work_.each([&](int j) { to[j] = 0; });
    work_.sync();
    work_.each([&](int k) {
      if (k >= length) return;
      const int j = problem.pattern.row[first + k];
      to[j] = work_.jacobian(problem.pattern.entry[first + k]) *
              (problem.inverse_mass != nullptr ? problem.inverse_mass[j] : 1);
    });
    work_.sync();
  }

  // Returns an element to every thread, whichever owns it.
  SUNGPU_INLINE double shared(const double* values, int i) const {
    work_.sync();
    const double value = values[i];
    work_.sync();
    return value;
  }

  const Context<Workspace> c_;
  Workspace& work_;
  int first_vector_;
  double* y_;
  int kept_ = 0;  // the directions so far, each of which is 1 at its pivot and 0 at earlier ones
};

}  // namespace sungpu::cell

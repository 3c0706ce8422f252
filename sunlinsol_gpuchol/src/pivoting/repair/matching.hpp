// Pairs the rows and columns of a block so that the product of the paired entries is largest. It
// also scales the rows and columns so that the paired entries are about 1 and no other entry is
// much larger (Olschowka and Neumaier, 1996; Duff and Koster, 2001).
//
// The pairs do not depend on the units of the rows and columns. Pivoting that prefers the paired
// entries is therefore nearly independent of those units too. No equilibration by norms achieves
// that.
//
// Finding the pairs is an assignment problem on the logarithms of the entries, which is solved by
// shortest augmenting paths. Its dual variables are the logarithms of the scales.
//
// Many scalings suit the same pairs, and under some of those scalings a negligible entry looks as
// large as the paired ones. So the problem is solved twice, once starting from equilibrated columns
// and once from equilibrated rows. The logarithms of the two sets of scales are then averaged. An
// entry that is negligible under either scaling is small under the average.
#pragma once

#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/team.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::pivoting {

// Approximates log2 |value|, for a finite value that is not zero. The result is exact for a power
// of two. It is always a multiple of 1/16, so that the matching's sums have no rounding errors.
SUNGPU_HOST_DEVICE inline double rough_log2(double value) {
  const auto sixteenths = [](double normal) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &normal, sizeof bits);
    return static_cast<int>(bits >> 48 & 0x7fff) - 16 * 1023;
  };
  const int own = sixteenths(value);
  return (own < 16 * -1000 ? sixteenths(value * 0x1p100) - 16 * 100 : own) / 16.0;
}

// One solution of the assignment problem.
template <class Team>
class Matching {
 public:
  static constexpr int kNone = -1;
  static constexpr int kWorkVectors = 3;   // of n doubles
  static constexpr int kIndexVectors = 3;  // of n ints

  // `values` has one value for each entry of the pattern. run() sets row_of[j] to the row that is
  // paired with column j. It leaves the binary logarithms of the scales at the start of `work`,
  // first those of the rows and then those of the columns.
  SUNGPU_HOST_DEVICE Matching(const PatternView& pattern, const double* values, double* work,
                              int* indices, int* row_of)
      : pattern_(pattern),
        values_(values),
        row_scale_(work),
        column_scale_(row_scale_ + pattern.n),
        distance_(column_scale_ + pattern.n),
        row_of_(row_of),
        column_of_(indices),
        reached_from_(column_of_ + pattern.n),
        settled_(reached_from_ + pattern.n) {}

  // Returns kNone on success. Otherwise it returns a row for which no column is left, which means
  // that the block's zeros alone make it singular. `frontier` finds the nearest column during a
  // shortest-path search. It is a ScannedFrontier or a HeapFrontier.
  template <class Frontier>
  SUNGPU_HOST_DEVICE int run(bool rows_first, Frontier& frontier) const {
    Team::for_each(0, pattern_.n, [&](int k) {
      row_scale_[k] = column_scale_[k] = 0;
      forget(k);
    });
    Team::sync();
    if (rows_first) equilibrate_rows();
    equilibrate_columns();
    if (!rows_first) equilibrate_rows();

    Team::for_each(0, pattern_.n, [&](int k) {
      const int diagonal = pattern_.diagonal[k];
      row_of_[k] = column_of_[k] = values_[diagonal] != 0 && slack(k, diagonal) == 0 ? k : kNone;
    });
    Team::sync();
    for (int i = 0; i < pattern_.n; ++i) {
      if (column_of_[i] == kNone && !augment(i, frontier)) return i;
    }
    return kNone;
  }

  // ScannedFrontier and HeapFrontier call the next four functions. A column is *settled* once the
  // search knows the shortest path to it.

  SUNGPU_HOST_DEVICE int size() const { return pattern_.n; }
  SUNGPU_HOST_DEVICE bool is_settled(int j) const { return reached_from_[j] < 0; }
  SUNGPU_HOST_DEVICE void forget(int j) const {
    distance_[j] = HUGE_VAL;
    reached_from_[j] = 0;
  }

  // The column with the lowest priority is settled next. Among equally near columns an unpaired one
  // goes first, because it ends the search at once. Distances are multiples of 1/16, so adding 1/32
  // for a paired column only breaks ties.
  SUNGPU_HOST_DEVICE double priority(int j) const {
    return distance_[j] + (row_of_[j] == kNone ? 0 : 1.0 / 32);
  }

 private:
  // Calls visit(j, slack) for the nonzero entries of row i. An entry's *slack* is -log2 of its
  // scaled size. After equilibration it is never negative, and it is zero for a paired entry.
  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_slack(int i, const Visit& visit) const {
    Team::for_each(pattern_.row_start[i], pattern_.row_start[i + 1], [&](int entry) {
      const double own = slack(i, entry);  // Computing it anyway lets a GPU overlap its loads.
      if (values_[entry] != 0) visit(pattern_.column[entry], own);
    });
    Team::sync();
  }

  SUNGPU_HOST_DEVICE double slack(int i, int entry) const {
    return -(rough_log2(values_[entry]) + row_scale_[i] + column_scale_[pattern_.column[entry]]);
  }

  // equilibrate_rows() scales each row so that its largest entry is 1, and equilibrate_columns()
  // does the same for each column.
  SUNGPU_HOST_DEVICE void equilibrate_rows() const {
    Team::for_each(0, pattern_.n, [&](int i) {
      double least = HUGE_VAL;
      for (int entry = pattern_.row_start[i]; entry < pattern_.row_start[i + 1]; ++entry) {
        const double own = slack(i, entry);
        least = values_[entry] != 0 && own < least ? own : least;
      }
      row_scale_[i] += least;
    });
    Team::sync();
  }

  SUNGPU_HOST_DEVICE void equilibrate_columns() const {
    for (int i = 0; i < pattern_.n; ++i) {
      for_each_slack(i,
                     [&](int j, double slack) { distance_[j] = std::fmin(distance_[j], slack); });
    }
    Team::for_each(0, pattern_.n, [&](int j) {
      column_scale_[j] += distance_[j];
      forget(j);
    });
    Team::sync();
  }

  // Pairs the row `root`, by Dijkstra's search for the shortest path to an unpaired column. It
  // returns false if there is no such path.
  template <class Frontier>
  SUNGPU_HOST_DEVICE bool augment(int root, Frontier& frontier) const {
    int settled = 0;
    int column = kNone;
    double length = 0;
    for (int i = root; i != kNone; i = row_of_[column]) {
      for_each_slack(i, [&](int j, double slack) {
        if (length + slack >= distance_[j]) return;
        distance_[j] = length + slack;
        reached_from_[j] = i;
        frontier.offer(*this, j);
      });
      column = frontier.take_nearest(*this);
      if (column == kNone) return false;
      assert(settled < pattern_.n);
      length = distance_[column];
      if (Team::leads()) {
        settled_[settled] = column;
        reached_from_[column] = ~reached_from_[column];
      }
      ++settled;
    }
    Team::sync();

    // Changing the scales in this way makes every slack on the path zero, and no slack negative.
    Team::for_each(0, settled, [&](int k) {
      const int j = settled_[k];
      column_scale_[j] -= length - distance_[j];
      if (row_of_[j] != kNone) row_scale_[row_of_[j]] += length - distance_[j];
    });
    Team::sync();
    if (Team::leads()) {
      row_scale_[root] += length;
      for (int j = column; j != kNone;) {
        const int i = row_of_[j] = ~reached_from_[j];
        const int released = column_of_[i];
        column_of_[i] = j;
        j = released;
      }
    }
    Team::sync();
    frontier.clear(*this);
    return true;
  }

  const PatternView& pattern_;
  const double* values_;
  double *row_scale_, *column_scale_;  // as binary logarithms
  double* distance_;                   // of each column from the root of a search
  int *row_of_, *column_of_;
  // The row before each column on its shortest path. Once the column is settled, the row's bitwise
  // complement is stored instead, which is negative.
  int* reached_from_;
  int* settled_;  // the settled columns, in the order of settling
};

// A *frontier* holds the columns to which a shortest-path search has found a path, but not yet the
// shortest one. This frontier, for small blocks, stores nothing: the team's threads scan all
// columns to find the nearest.
template <class Team>
struct ScannedFrontier {
  SUNGPU_HOST_DEVICE void offer(const Matching<Team>& /*search*/, int /*j*/) const {}

  SUNGPU_HOST_DEVICE int take_nearest(const Matching<Team>& search) const {
    Candidate nearest{-HUGE_VAL, Matching<Team>::kNone};
    Team::for_each(0, search.size(), [&](int j) {
      const double nearness = -search.priority(j);
      const bool wins = nearness > nearest.value;
      if (!search.is_settled(j) && wins) nearest = {nearness, j};
    });
    return Team::best(nearest).index;
  }

  SUNGPU_HOST_DEVICE void clear(const Matching<Team>& search) const {
    Team::for_each(0, search.size(), [&](int j) { search.forget(j); });
    Team::sync();
  }
};

// Solves the assignment problem both ways, each by one group of the team, and averages the scales.
template <class Team>
struct BalancedMatching {
  using One = Matching<typename Team::Group>;
  static constexpr int kWorkVectors = 2 * One::kWorkVectors;
  static constexpr int kIndexVectors = 2 * One::kIndexVectors + 1;

  // Has the result of Matching::run(). If the team has several groups, they share `frontier`.
  template <class Frontier>
  SUNGPU_HOST_DEVICE int run(Frontier& frontier) const {
    const int n = pattern.n;
    Candidate unpaired{One::kNone, 0};
    Team::for_each_by_group(0, 2, [&](int way) {
      if (unpaired.value != One::kNone) return;
      int* own = indices + way * One::kIndexVectors * n;
      const One matching(pattern, values, work + way * One::kWorkVectors * n, own,
                         way == 1 ? row_of : indices + 2 * One::kIndexVectors * n);
      const int row = matching.run(/*rows_first=*/way == 1, frontier);
      if (way == 0) unpaired.value = row;
    });
    if (const auto row = static_cast<int>(Team::best(unpaired).value); row != One::kNone)
      return row;
    Team::for_each(0, 2 * n,
                   [&](int k) { work[k] = (work[k] + work[One::kWorkVectors * n + k]) / 2; });
    Team::sync();
    return One::kNone;
  }

  // Writes the scales as exponents of two. The rows' exponents are centred on zero, so that scaled
  // right-hand sides neither overflow nor underflow.
  SUNGPU_HOST_DEVICE void write_exponents(int* of_rows, int* of_columns) const {
    const double *row_scale = work, *column_scale = work + pattern.n;
    Candidate highest{-HUGE_VAL, 0}, lowest{-HUGE_VAL, 0};
    Team::for_each(0, pattern.n, [&](int i) {
      highest = highest.against({row_scale[i], i});
      lowest = lowest.against({-row_scale[i], i});
    });
    const double centre = std::rint((Team::best(highest).value - Team::best(lowest).value) / 2);
    const auto exponent = [](double scale) {
      return static_cast<int>(std::rint(std::fmin(std::fmax(scale, -1e9), 1e9)));
    };
    Team::for_each(0, pattern.n, [&](int k) {
      of_rows[k] = exponent(row_scale[k] - centre);
      of_columns[k] = exponent(column_scale[k] + centre);
    });
    Team::sync();
  }

  const PatternView& pattern;
  const double* values;
  double* work;
  int *indices, *row_of;
};

}  // namespace sungpu::pivoting

// LU for a group of blocks in a Newton iteration, with one SIMD lane for each block.
// row_schedule.hpp has the layout of the factors.
//
// A pool's factors lie in the second-level cache, so the time goes with the number of passes over
// them. The blocks are therefore factored row by row. One pass then reads a row of the matrix,
// eliminates it in a work vector, measures its plain growth, and writes its factors once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "batched/cpu/row_schedule.hpp"
#include "core/cpu/lanes.hpp"
#include "factors/factor_check.hpp"

namespace sungpu::cpu {

// The matrices M + scale J of a group.
template <int Width>
struct GroupMatrices {
  using Lanes = typename Group<Width>::Lanes;

  void get(int entry, Lanes& value) const {
    std::memcpy(&value, jacobians + entry * stride, sizeof value);
    value = mass[entry] + scale * value;
  }

  Lanes scale;
  const Pattern* pattern;
  const double* jacobians;  // the lanes of each entry lie side by side
  std::int64_t stride;      // from one entry to the next
  const double* mass;       // by entry
};

template <int Width>
class GroupRows {
 public:
  using Lanes = typename Group<Width>::Lanes;

  static constexpr int kWorkVectors = 2;

  // `work` must have space for kWorkVectors SIMD vectors for each unknown of a block.
  GroupRows(const symbolic::Plan& plan, const RowSchedule& schedule, Lanes* factors, Lanes* work)
      : schedule_(schedule), plan_(plan), factors_(factors), work_(work) {}

  // Factors the blocks, with a short form of the check. If exceeded(lane) is false for the result,
  // that block's plain growth is at most `most_growth`, and its sizes are within the check's
  // limits. Otherwise measure() must decide.
  Sizes<Width> factor(const GroupMatrices<Width>& matrices, double most_growth) {
    const GroupMatrices<Width> a = matrices;
    const symbolic::Triangle& upper = plan_.upper();
    const Product* product = schedule_.products;
    Lanes* const row = work_;  // zero outside the pattern of the row that is being eliminated
    Lanes* const upper_sizes = work_ + plan_.size();  // |I + U| e
    std::fill_n(row, plan_.size(), Lanes{});
    Sizes<Width> range;
    for (int i = 0; i < plan_.size(); ++i) {
      Lanes h{}, g{}, upper_size{};
      for_each_entry(a, i, [&](int j, const Lanes& value) {
        row[j] = value;
        add_size(h, value);
      });
      range.bound(h, kSafeSize);
      range.bound(Lanes{} + 1 / kSafeSize, row[i]);

      if (schedule_.sums_products) {
        for (const UpdatedEntry entry : schedule_.updated_entries[i]) subtract_sum(entry, product);
      } else {
        for (const PivotRun& run : schedule_.runs[i]) subtract_run(run);
      }

      Lanes* factor = factors_ + schedule_.lower_position(i);
      for (const int k : schedule_.lower_columns[i]) {
        const Lanes value = *factor++ = row[k];
        add_size(g, value * upper_sizes[k]);
        row[k] = Lanes{};
      }
      const Lanes pivot = row[i], inverse = 1 / pivot;
      row[i] = Lanes{};
      *factor = inverse;
      factor = factors_ + upper.value_start[i];
      for (const int j : upper.indices(i)) {
        const Lanes value = row[j];
        add_size(upper_size, value);
        *factor++ = value * inverse;
        row[j] = Lanes{};
      }
      upper_sizes[i] = Lanes{} + 1;
      add_size(upper_sizes[i], upper_size * inverse);
      add_size(g, pivot * upper_sizes[i]);
      range.bound(g, most_growth * h);
    }
    return range;
  }

  // Returns both growths of the factors that factor() has left, as factors/factor_check.hpp defines
  // them.
  std::array<Measures, Width> measure(const GroupMatrices<Width>& a) const {
    Lanes* const c = work_;
    Sizes<Width> range;
    Largest<Width> plain_growth, growth;
    std::fill_n(c, plan_.size(), Lanes{} + 1);
    measure_rows(a, [&](int, const Lanes& g, const Lanes& h) { plain_growth.include(g / h); });

    std::fill_n(c, plan_.size(), Lanes{});
    for (int i = 0; i < plan_.size(); ++i) {
      for_each_entry(a, i, [&](int j, const Lanes& value) { add_size(c[j], value); });
    }
    for (int j = 0; j < plan_.size(); ++j) {
      range.bound(c[j], Measures::kLargestSize);
      c[j] = 1 / c[j];
      range.bound(c[j], 1 / Measures::kLeastSize);
    }
    measure_rows(a, [&](int i, const Lanes& g, const Lanes& h) {
      Lanes diagonal;
      a.get(a.pattern->diagonal[plan_.order[i]], diagonal);
      growth.include(1 / (inverse_pivot(i) * diagonal));
      growth.include(g / h);
      range.bound(1 / h, 1 / Measures::kLeastSize);
    });

    std::array<Measures, Width> measures{};
    for (int lane = 0; lane < Width; ++lane) {
      measures[lane].note_growth(growth[lane], plain_growth[lane]);
      measures[lane].reject_unless(!range.exceeded(lane));
    }
    return measures;
  }

  // Replaces the right-hand sides at the start of `work`, which are in pivot order, with the
  // solutions.
  //
  // Each sweep moves through the factors in one direction, and takes the unknowns that were solved
  // last at the end of a row. The processor can then start on a row before the previous one is
  // done.
  void solve() const {
    Lanes* const x = work_;
    const Lanes* factor = factors_;
    const int* lower = schedule_.lower_columns.items;
    const std::int64_t* const lower_start = schedule_.lower_columns.start;
    const int n = plan_.size();
    for (int i = 0; i < n; ++i) {
      const std::int64_t count = lower_start[i + 1] - lower_start[i];
      Lanes sum = x[i];
      accumulate(sum, count, [=](Lanes& part, auto t) { part -= factor[t] * x[lower[t]]; });
      x[i] = sum * factor[count];
      factor += count + 1;
      lower += count;
    }
    factor = factors_ + plan_.factor_entries() - 1;
    for (int i = n - 1; i >= 0; --i) {
      const symbolic::Indices columns = plan_.upper().indices(i);
      const int* const end = columns.end();
      Lanes sum = x[i];
      accumulate(sum, columns.size(),
                 [=](Lanes& part, auto t) { part -= factor[-t] * x[end[-1 - t]]; });
      x[i] = sum;
      factor -= columns.size();
    }
  }

 private:
  // If no row's size exceeds this, and no diagonal entry is below its inverse, the sizes of
  // factors/factor_check.hpp are within their limits. With under 2^31 rows, a column's size s is
  // between 2^-180 and 2^211, and a row's scaled size is at least |a_kk| / s > 2^-391.
  static constexpr double kSafeSize = 0x1p180;

  static void add_size(Lanes& sum, const Lanes& value) {
    Lanes size;
    Sizes<Width>::size_of(size, value);
    sum += size;
  }

  const Lanes& inverse_pivot(int i) const { return factors_[schedule_.lower_position(i + 1) - 1]; }

  // Calls visit(column, value) for each entry in row i of the matrices.
  template <class Visit>
  void for_each_entry(const GroupMatrices<Width>& a, int i, const Visit& visit) const {
    const int* const start = a.pattern->row_start.data() + plan_.order[i];
    const int* const column = schedule_.entry_column;
    for (int entry = start[0], end = start[1]; entry < end; ++entry) {
      Lanes value;
      a.get(entry, value);
      visit(column[entry], value);
    }
  }

  static Lanes& at_offset(Lanes* array, std::uint32_t bytes) {
    return *reinterpret_cast<Lanes*>(reinterpret_cast<std::byte*>(array) + bytes);
  }

  // Subtracts the next products of the list from an entry of the row.
  void subtract_sum(UpdatedEntry entry, const Product*& next) const {
    Lanes* const row = work_;
    Lanes* const factors = factors_;
    const Product* const products = next;
    Lanes sum = at_offset(row, entry.in_row);
    accumulate(sum, entry.products, [=](Lanes& part, std::ptrdiff_t t) {
      part -= at_offset(row, products[t].in_row) * at_offset(factors, products[t].in_factors);
    });
    at_offset(row, entry.in_row) = sum;
    next += entry.products;
  }

  void subtract_run(const PivotRun& run) const {
    static_assert(PivotRun::kMostPivots == 4);
    if (run.pivots == 4) return subtract_pivots<4>(run);
    if (run.pivots == 1) return subtract_pivots<1>(run);
    run.pivots == 2 ? subtract_pivots<2>(run) : subtract_pivots<3>(run);
  }

  template <int Pivots>
  void subtract_pivots(const PivotRun run) const {
    Lanes multiplier[Pivots];    // NOLINT(modernize-avoid-c-arrays): std::array drops the attribute
    const Lanes* upper[Pivots];  // NOLINT(modernize-avoid-c-arrays)
    Lanes* const row = work_;
    const Lanes* start = factors_ + run.position;
#pragma GCC unroll 4
    for (int p = 0; p < Pivots; ++p) {
      Lanes value = row[run.first + p];
#pragma GCC unroll 4
      for (int earlier = 0; earlier < p; ++earlier) {
        value -= multiplier[earlier] * *upper[earlier]++;
      }
      row[run.first + p] = multiplier[p] = value;
      upper[p] = start;
      start += run.shared + (Pivots - 1 - p);
    }
    const int* const column = plan_.upper().index.data() + run.first_index;
#pragma GCC unroll 2
    for (int t = 0; t < run.shared; ++t) {
      Lanes& entry = row[column[t]];
      Lanes sum = entry;
#pragma GCC unroll 4
      for (int p = 0; p < Pivots; ++p) sum -= multiplier[p] * upper[p][t];
      entry = sum;
    }
  }

  // Calls visit(i, g_i, h_i) for each row, with the unknowns' sizes c at the start of `work`.
  template <class Visit>
  void measure_rows(const GroupMatrices<Width>& a, const Visit& visit) const {
    const Lanes* const c = work_;
    Lanes* const upper_sizes = work_ + plan_.size();  // |I + U| c
    for (int i = 0; i < plan_.size(); ++i) {
      Lanes g{}, h{};
      for_each_entry(a, i, [&](int j, const Lanes& value) { add_size(h, value * c[j]); });
      const Lanes* factor = factors_ + schedule_.lower_position(i);
      for (const int k : schedule_.lower_columns[i]) add_size(g, *factor++ * upper_sizes[k]);

      // The last term makes the size NaN if the pivot has no finite inverse.
      upper_sizes[i] = c[i] + 0 * inverse_pivot(i);
      factor = factors_ + plan_.upper().value_start[i];
      for (const int j : plan_.upper().indices(i)) add_size(upper_sizes[i], *factor++ * c[j]);
      add_size(g, upper_sizes[i] / inverse_pivot(i));
      visit(i, g, h);
    }
  }

  const RowSchedule& schedule_;
  const symbolic::Plan& plan_;
  Lanes* factors_;
  Lanes* work_;
};

}  // namespace sungpu::cpu

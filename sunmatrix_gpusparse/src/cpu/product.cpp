#include "matrix/cpu/product.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <type_traits>

#include "core/cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

// The rows are cut into *runs*, which the threads share out. A run ends once its number of rows
// plus its number of stored values is at least this limit. Runs then take about equal time, and a
// product with several vectors finds a run's values still in cache.
constexpr int kRunWork = 4096;

// The vectors of one block.
struct Vectors {
  const double& x_at(int j) const { return x[j * stride]; }
  double* y_at(int i) const { return y + i * stride; }

  const double* x;
  double* y;
  std::int64_t stride;
};

// Returns a function that multiplies a run of rows, one row at a time. The stored values of row i
// are values[slot_of(k)], for first_term(i) <= k < first_term(i + 1).
template <class FirstTerm, class SlotOf>
auto by_rows(const MatrixView& a, Scalars scalars, FirstTerm first_term, SlotOf slot_of) {
  return [=, &a](const double* values, const Vectors& v, int first_row, int end_row) {
    const int* column = a.pattern.slot_column;
    const bool implicit = a.implicit_diagonal != 0;
    int k = first_term(first_row);
    for (int i = first_row; i < end_row; ++i) {
      double sum = implicit ? implicit_term(a, i, &v.x_at(i)) : 0;
      for (const int end = first_term(i + 1); k < end; ++k) {
        const int slot = slot_of(k);
        sum += values[slot] * v.x_at(column[slot]);
      }
      scalars.store(sum, v.y_at(i));
    }
  };
}

// Returns a function that multiplies a run of rows of a DIA matrix. It takes several diagonals at a
// time if all of them span the whole run, because one core must read several arrays at once to use
// its full memory bandwidth. Other diagonals are taken singly, over only the rows where they lie
// inside the block, so the unused values at the ends of a diagonal are never read.
auto by_diagonals(const MatrixView& a, Scalars scalars, int diagonals, std::int64_t pitch) {
  return [=, &a](const double* values, const Vectors& v, int first_row, int end_row) {
    constexpr int kTogether = 4;
    const int* offsets = a.pattern.offsets;
    const auto begin_of = [&](int offset) { return std::max(first_row, -offset); };
    const auto end_of = [&](int offset) { return std::min(end_row, a.pattern.n - offset); };
    const auto covers = [&](int o) { return begin_of(o) == first_row && end_of(o) == end_row; };

    assert(end_row - first_row <= kRunWork);
    std::array<double, kRunWork> sums;
    for (int i = first_row; i < end_row; ++i) sums[i - first_row] = implicit_term(a, i, &v.x_at(i));
    const auto add = [&](int first, auto count) {
      for (int i = begin_of(offsets[first]), end = end_of(offsets[first]); i < end; ++i) {
        double sum = sums[i - first_row];
        for (int k = 0; k < count; ++k) {
          sum += values[(first + k) * pitch + i] * v.x_at(i + offsets[first + k]);
        }
        sums[i - first_row] = sum;
      }
      return count;
    };
    for (int d = 0; d < diagonals;) {
      const bool together =
          d + kTogether <= diagonals && std::all_of(offsets + d, offsets + d + kTogether, covers);
      d += together ? add(d, std::integral_constant<int, kTogether>())
                    : add(d, std::integral_constant<int, 1>());
    }
    for (int i = first_row; i < end_row; ++i) scalars.store(sums[i - first_row], v.y_at(i));
  };
}

}  // namespace

Product::Product(const Pattern& pattern)
    : format_(pattern.format),
      diagonals_(pattern.diagonals()),
      pitch_(pattern.pitch),
      run_start_{0} {
  // The fewest rows in a run of a DIA matrix. With fewer, the run's part of each diagonal would end
  // before the CPU's prefetcher had detected the sequential reads.
  constexpr int kLeastDiagonalRows = 2048;
  const int least_rows = format_ == Format::dia ? kLeastDiagonalRows : 1;
  const PatternView view = pattern.host_view();
  for (int end = 1; end <= pattern.n; ++end) {
    const int rows = end - run_start_.back();
    const int terms = view.first_term(end) - view.first_term(run_start_.back());
    const bool full = rows >= least_rows && rows + terms >= kRunWork;
    if (full || end == pattern.n) run_start_.push_back(end);
  }
}

void Product::operator()(const MatrixView& a, BatchShape shape, const Operands& operands) const {
  const PatternView& pattern = a.pattern;
  const auto runs = static_cast<int>(run_start_.size()) - 1;
  const std::int64_t cost = (std::int64_t{pattern.slots} + pattern.n) * operands.count;
  const auto multiply_runs = [&](const auto& multiply) {
    const auto multiply_run = [&](std::int64_t block, int run, Operands::Pair pair) {
      const std::int64_t origin = shape.at(block, 0);
      multiply(a.block_values(block), Vectors{pair.x + origin, pair.y + origin, shape.stride()},
               run_start_[run], run_start_[run + 1]);
    };
    // A single pair of vectors gets its own loop, in which the compiler keeps the pointers in
    // registers.
    if (operands.count == 1) {
      return for_each_part(shape.blocks, runs, cost, [&](std::int64_t block, int run) {
        multiply_run(block, run, operands.pairs[0]);
      });
    }
    for_each_part(shape.blocks, runs, cost, [&](std::int64_t block, int run) {
      for (const Operands::Pair& pair : operands) multiply_run(block, run, pair);
    });
  };
  if (format_ == Format::dia) {
    multiply_runs(by_diagonals(a, operands.scalars, diagonals_, pitch_));
  } else if (format_ == Format::csr) {
    const auto first_term = [&](int i) { return pattern.pointers[i]; };
    multiply_runs(by_rows(a, operands.scalars, first_term, [](int k) { return k; }));
  } else {
    const auto first_term = [&](int i) { return pattern.first_term(i); };
    multiply_runs(by_rows(a, operands.scalars, first_term, [&](int k) { return pattern.slot[k]; }));
  }
}

}  // namespace sungpu::cpu

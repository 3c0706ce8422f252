#include "pivoting/repair/host_pivoting.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "core/cpu/instruction_sets.hpp"
#include "pivoting/repair/heap_frontier.hpp"
#include "pivoting/repair/repaired_set.hpp"
#include "pivoting/repair/row_factors.hpp"

namespace sungpu::repair {
namespace {

using pivoting::RowFactors;
using pivoting::SparseRows;

// Tries three kinds of pivoting in turn, until the entries of the factors stay acceptably small.
// Partial pivoting can let entries double at every step, but the matrices that cause this with
// column exchanges differ from those that cause it with row exchanges. Rook pivoting avoids such
// growth, but needs a dense square.
RowFactors factor_without_growth(const pivoting::HostBlock& block, const std::vector<int>& row_of) {
  constexpr double kMostGrowth = 0x1p24;  // one or two refinement steps make up for this much
  constexpr int kLargestForRook = 2048;   // rook pivoting takes seconds at this size
  RowFactors f = pivoting::factor_with_column_exchanges(block, row_of);
  if (f.largest_entry() <= kMostGrowth) return f;
  f = pivoting::factor_with_row_exchanges(block, row_of);
  if (f.largest_entry() <= kMostGrowth || block.pattern.n > kLargestForRook) return f;
  return pivoting::factor_densely(block, row_of);
}

// One step of a SparseLu, which computes one pivot's unknown in the forward or the backward sweep.
struct Step {
  // Calls visit(j, value) for each product that the step subtracts, where `value` is the entry of
  // the factors that multiplies the unknown of pivot j.
  template <class Visit>
  void for_each_term(const RowFactors& f, const Visit& visit) const {
    if (triangle == &f.lower) f.coupling.for_each_off_diagonal(pivot, visit);
    triangle->for_each_off_diagonal(pivot, visit);
  }

  int level, pivot;
  const SparseRows* triangle;
};

// For each diagonal block of the factors (see RowFactors::parts), lists the steps of the forward
// sweep and then of the backward sweep. The result is sorted by level. A step's level is higher
// than that of every step whose result it reads.
std::vector<Step> steps_by_level(const RowFactors& f) {
  std::vector<Step> steps;
  std::vector<int> level_of(f.size());
  const auto add_step = [&](Step step) {
    step.for_each_term(f,
                       [&](int j, double) { step.level = std::max(step.level, level_of[j] + 1); });
    steps.push_back(step);
    return level_of[step.pivot] = step.level;
  };
  for (const auto& [begin, end] : f.parts) {
    int last_forward = 0;
    for (int k = begin; k < end; ++k)
      last_forward = std::max(last_forward, add_step({0, k, &f.lower}));
    for (int k = end - 1; k >= begin; --k) add_step({last_forward + 1, k, &f.upper});
  }
  std::stable_sort(steps.begin(), steps.end(), [](Step a, Step b) { return a.level < b.level; });
  return steps;
}

// Appends the factors to the block's two arrays, in the layout that SparseLu reads.
void append_steps(const RowFactors& f, PivotedBlock& block) {
  const std::vector<Step> steps = steps_by_level(f);
  assert(steps.size() == 2 * f.pivot_row.size());
  std::vector<double> scale, term;
  std::vector<int> source(f.size()), target, term_start{0}, term_unknown,
      level_start(steps.back().level + 2, 0);
  for (int k = 0; k < f.size(); ++k) source[f.pivot_column[k]] = f.pivot_row[k];
  for (const Step& step : steps) {
    scale.push_back(1 / step.triangle->diagonal(step.pivot));
    target.push_back(f.pivot_column[step.pivot]);
    step.for_each_term(f, [&](int j, double value) {
      term.push_back(value);
      term_unknown.push_back(f.pivot_column[j]);
    });
    term_start.push_back(static_cast<int>(term.size()));
    ++level_start[step.level + 1];
  }
  std::partial_sum(level_start.begin(), level_start.end(), level_start.begin());
  for (const auto* part : {&scale, &term}) {
    block.reals.insert(block.reals.end(), part->begin(), part->end());
  }
  for (const auto* part : {&source, &target, &term_start, &term_unknown, &level_start}) {
    block.integers.insert(block.integers.end(), part->begin(), part->end());
  }
}

// Adds the factors to a block that already holds its scaled values. It returns kRepaired, or a
// bad-pivot status if the block proves singular.
int judge(const PatternView& pattern, const RowFactors& f, bool for_newton, PivotedBlock& block) {
  Candidate weakest{-HUGE_VAL, 0};
  for (int k = 0; k < pattern.n; ++k) weakest = weakest.against({-std::fabs(f.pivot(k)), k});
  const int failure = block_status::bad_pivot(f.pivot_row[weakest.index]);
  if (!std::isfinite(1 / weakest.value) || !std::isfinite(f.largest_entry())) return failure;

  block.pivot_row = f.pivot_row;
  block.pivot_column = f.pivot_column;
  append_steps(f, block);
  const RepairedBlock<OneThread> whole(pattern, block.reals.data(), block.integers.data());
  bool regular = for_newton;
  cpu::run_widest(
      [&] { regular = regular || whole.scaled.is_regular(whole.sparse_lu(), whole.work); });
  return regular ? block_status::kRepaired : failure;
}

// Loads a block into `result`, pairs its rows with its columns, and scales it. Returns -1, or a row
// that cannot be paired.
int load_and_pair(const Structure& structure, const MatrixView& a, std::int64_t block,
                  PivotedBlock& result, std::vector<int>& row_of) {
  const PatternView pattern = structure.pattern().host_view();
  const std::vector<double> slots = structure.download_block(a, block);
  result.reals.resize(reals_before_factors(pattern.n, pattern.entries()));
  result.integers.resize(integers_before_factors(pattern.n));
  const RepairedBlock<OneThread> view(pattern, result.reals.data(), result.integers.data());
  view.scaled.load(a.from(pattern, slots.data()), 0);

  row_of.resize(pattern.n);
  std::vector<int> indices(std::size_t{ScaledBlock<OneThread>::kIndexVectors} * pattern.n);
  return view.scaled.scale(pivoting::HeapFrontier(), view.work, indices.data(), row_of.data());
}

}  // namespace

PivotedBlock pivot_on_host(const Structure& structure, const MatrixView& a, std::int64_t block,
                           bool for_newton) {
  const cpu::NoTraps no_traps;
  PivotedBlock result;
  std::vector<int> row_of;
  const int unpaired = load_and_pair(structure, a, block, result, row_of);
  result.status = block_status::bad_pivot(unpaired);
  if (unpaired >= 0) return result;

  // judge() reallocates the result's arrays, into which `view` points. So `view` must not be used
  // after this call.
  const PatternView pattern = structure.pattern().host_view();
  const RepairedBlock<OneThread> view(pattern, result.reals.data(), result.integers.data());
  result.status = judge(pattern, factor_without_growth(view.scaled, row_of), for_newton, result);
  return result;
}

std::vector<int> pair_on_host(const Structure& structure, const MatrixView& a, std::int64_t block) {
  const cpu::NoTraps no_traps;
  PivotedBlock scaled;
  std::vector<int> row_of;
  if (load_and_pair(structure, a, block, scaled, row_of) >= 0) row_of.clear();
  return row_of;
}

}  // namespace sungpu::repair

#include "direct/exchanged_factors.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/cpu/instruction_sets.hpp"
#include "direct/row_kernels.hpp"
#include "pivoting/repair/host_pivoting.hpp"
#include "pivoting/repair/repaired_set.hpp"
#include "queued/kernel_table.hpp"
#include "symbolic/block_triangular.hpp"
#include "symbolic/elimination.hpp"
#include "symbolic/saddle_point.hpp"

namespace sungpu {
namespace {

// The row of each pivot is given the same number as that pivot's column. That gives a pattern over
// the same stored values that has the pivots on its diagonal. The unknowns keep their order, so
// only b must be permuted. The factors are always in full precision, because single precision
// scales row i by the error weight of unknown i, which does not suit a row that has been moved.
class ExchangedFactors final : public Factors {
 public:
  ExchangedFactors(const SharedPlan& shared_plan, std::unique_ptr<Structure> structure,
                   const std::vector<int>& old_row)
      : Factors(shared_plan),
        structure_(std::move(structure)),
        inner_(make_factors(shared_plan, *structure_, Precision::full)),
        old_row_(structure_->executor(), old_row.size()),
        moved_(structure_->executor(), structure_->shape().length()) {
    old_row_.upload(old_row.data());
    kernel_name = inner_->kernel_name;
  }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    check.fill_may_pivot = true;
    MatrixView renamed{structure_->pattern_view(), a.values, 0, a.scale};
    if (a.shift != 0) renamed = {renamed.pattern, store_shifted(a)};
    inner_->factor(renamed, {}, check, report);
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    for (const auto [b, x] : sides) {
      for_each_row(*structure_->executor(), shape, MoveRows{old_row_.data(), b, moved_.data()});
      inner_->solve(shape, statuses, {1, {{moved_.data(), x}}});
    }
  }

  std::size_t bytes() const override {
    return structure_->bytes() + inner_->bytes() + old_row_.bytes() + moved_.bytes() +
           shifted_.bytes();
  }

 private:
  // Writes the shifted matrix to a buffer. The kernels cannot apply the shift themselves: they
  // would add it to the diagonal of the renumbered pattern, which is not the matrix's diagonal.
  const double* store_shifted(const MatrixView& a) {
    if (shifted_.data() == nullptr) {
      shifted_ =
          Buffer<double>(structure_->executor(), structure_->shape().blocks, a.pattern.slots);
    }
    for_each_row(*structure_->executor(), structure_->shape(), StoreShifted{a, shifted_.data()});
    return shifted_.data();
  }

  std::unique_ptr<Structure> structure_;
  std::unique_ptr<Factors> inner_;
  Buffer<int> old_row_;
  Buffer<double> moved_, shifted_;
};

// Makes factors for the pattern in which row old_row[i] has become row i. `analyse` is called with
// the graph of that new pattern, and must return its symbolic::Plan.
template <class Analyse>
std::unique_ptr<Factors> with_rows_moved(const Structure& structure,
                                         const std::vector<int>& old_row, const Analyse& analyse) {
  auto exchanged =
      std::make_unique<Structure>(structure.pattern().with_rows_renamed(symbolic::inverse(old_row)),
                                  structure.shape().blocks, structure.executor());
  const auto plan = std::make_shared<const symbolic::Plan>(
      analyse(symbolic::Graph{exchanged->pattern().row_start, exchanged->pattern().column}));
  return std::make_unique<ExchangedFactors>(plan, std::move(exchanged), old_row);
}

symbolic::Graph stored_entries(const PatternView& pattern) {
  symbolic::Graph graph;
  for (int i = 0; i < pattern.n; ++i) {
    for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
      if (pattern.stored(entry)) graph.target.push_back(pattern.column[entry]);
    }
    graph.start.push_back(static_cast<int>(graph.target.size()));
  }
  return graph;
}

std::unique_ptr<Factors> with_any_order(const Structure& structure, const std::vector<int>& old_row,
                                        symbolic::Target target) {
  return with_rows_moved(structure, old_row, [&](const symbolic::Graph& graph) {
    return symbolic::analyse(graph, symbolic::Symmetry::general, target);
  });
}

std::unique_ptr<Factors> with_delayed_pivots(const Sample& sample) {
  const std::vector<bool> zeros = zeros_on_diagonal(sample);
  if (std::find(zeros.begin(), zeros.end(), true) == zeros.end()) return nullptr;
  const Pattern& pattern = sample.structure.pattern();
  std::optional<symbolic::Plan> plan =
      symbolic::saddle_point_plan({pattern.row_start, pattern.column}, zeros, sample.target);
  if (!plan) return nullptr;
  std::vector<int> same_row(pattern.n);
  std::iota(same_row.begin(), same_row.end(), 0);
  return with_rows_moved(sample.structure, same_row,
                         [&](const symbolic::Graph& /*graph*/) { return std::move(*plan); });
}

std::unique_ptr<Factors> with_matched_pivots(const Sample& sample) {
  const std::vector<int> old_row = repair::pair_on_host(sample.structure, sample.a, sample.block);
  if (std::is_sorted(old_row.begin(), old_row.end())) return nullptr;
  const Pattern& pattern = sample.structure.pattern();
  const symbolic::Graph unmoved{pattern.row_start, pattern.column};
  if (!(unmoved == symbolic::transposed(unmoved))) {
    return with_any_order(sample.structure, old_row, sample.target);
  }

  // In a symmetric pattern rows change places with their neighbours. The result still suits fronts,
  // and the search for an exact plan would take longer than all the rest.
  return with_rows_moved(sample.structure, old_row, [&](const symbolic::Graph& moved) {
    const symbolic::Graph graph = symbolic::symmetrized(moved);
    return symbolic::frontal_plan(moved, symbolic::Symmetry::general, graph,
                                  symbolic::best_elimination(graph, sample.target));
  });
}

// The plan keeps the order of the sample's pivots, because in another order some of them could be
// zero.
std::unique_ptr<Factors> with_pivots_of(const Sample& sample) {
  const repair::PivotedBlock block =
      repair::pivot_on_host(sample.structure, sample.a, sample.block, sample.for_newton);
  if (block.status != block_status::kRepaired) return nullptr;
  return with_rows_moved(sample.structure,
                         symbolic::composed(block.pivot_row, symbolic::inverse(block.pivot_column)),
                         [&](const symbolic::Graph& graph) {
                           return symbolic::analyse_in_order(graph, block.pivot_column);
                         });
}

}  // namespace

std::unique_ptr<Factors> make_exchanged_factors(const Sample& sample, Pivots pivots) {
  if (pivots == Pivots::pivoted) return with_pivots_of(sample);
  // A small block is pivoted in no time.
  if (sample.structure.shape().n <= repair::kLargestDense) return nullptr;
  return pivots == Pivots::delayed ? with_delayed_pivots(sample) : with_matched_pivots(sample);
}

std::vector<bool> zeros_on_diagonal(const Sample& sample) {
  const cpu::NoTraps no_traps;
  const PatternView pattern = sample.structure.pattern().host_view();
  const std::vector<double> slots = sample.structure.download_block(sample.a, sample.block);
  const MatrixView on_host = sample.a.from(pattern, slots.data());
  std::vector<bool> zeros(pattern.n);
  for (int i = 0; i < pattern.n; ++i) zeros[i] = on_host.shifted(0, pattern.diagonal[i], true) == 0;
  return zeros;
}

std::unique_ptr<Factors> make_triangular_form_factors(const Structure& structure,
                                                      symbolic::Target target) {
  if (!structure.has_implicit_diagonal() || structure.shape().n <= repair::kLargestDense)
    return nullptr;
  const std::optional<std::vector<int>> old_row = symbolic::rows_for_small_components(
      stored_entries(structure.pattern().host_view()), repair::kLargestDense);
  return old_row ? with_any_order(structure, *old_row, target) : nullptr;
}

}  // namespace sungpu

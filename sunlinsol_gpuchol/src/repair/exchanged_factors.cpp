#include "repair/exchanged_factors.hpp"

#include <string>
#include <utility>

#include "row_kernels.hpp"

namespace sungpu::repair {
namespace {

// Each pivot's row is renamed after its column. That puts the pivots on the diagonal of a pattern
// over the same stored values, and leaves the unknowns where they are; only b must be moved.
// The factors are in full precision: weights say little about rows that have changed places.
class ExchangedFactors final : public Factors {
 public:
  ExchangedFactors(std::shared_ptr<const analysis::Plan> shared_plan,
                   std::unique_ptr<Structure> structure, const std::vector<int>& old_row,
                   const Backend& backend)
      : Factors(shared_plan),
        structure_(std::move(structure)),
        inner_(backend.make_factors(std::move(shared_plan), *structure_, Precision::full)),
        old_row_(structure_->executor(), old_row.size()),
        moved_(structure_->executor(), structure_->shape().length()) {
    old_row_.upload(old_row.data());
  }

  void factor(const MatrixView& a, Weights /*weights*/, PivotTest test, Report report) override {
    test.fill_may_pivot = true;
    MatrixView renamed{structure_->pattern_view(), a.values, 0, a.scale};
    if (a.shift != 0) renamed = {renamed.pattern, store_shifted(a)};
    inner_->factor(renamed, {}, test, report);
  }

  void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) override {
    for (const auto [b, x] : sides) {
      for_each_row(*structure_->executor(), shape, MoveRows{old_row_.data(), b, moved_.data()});
      inner_->solve(shape, verdicts, {1, {{moved_.data(), x}}});
    }
  }

  std::string kernel_name() const override { return inner_->kernel_name() + ", rows exchanged"; }
  std::size_t bytes() const override {
    return structure_->bytes() + inner_->bytes() + old_row_.bytes() + moved_.bytes() +
           shifted_.bytes();
  }

 private:
  // The kernels would shift the renamed diagonal, which is not the matrix's.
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

}  // namespace

// The sample's order is kept with its pivots: in another order, some of them could be zero.
std::unique_ptr<Factors> make_exchanged_factors(const PivotedBlock& sample,
                                                const Structure& structure,
                                                const Backend& backend) {
  const std::vector<int> old_row =
      analysis::composed(sample.pivot_row, analysis::inverse(sample.pivot_column));
  auto exchanged =
      std::make_unique<Structure>(structure.pattern().with_rows_renamed(analysis::inverse(old_row)),
                                  structure.shape().blocks, structure.executor());
  const analysis::Graph graph{exchanged->pattern().row_start, exchanged->pattern().column};
  auto plan =
      std::make_shared<analysis::Plan>(analysis::analyse_in_order(graph, sample.pivot_column));
  return std::make_unique<ExchangedFactors>(std::move(plan), std::move(exchanged), old_row,
                                            backend);
}

}  // namespace sungpu::repair

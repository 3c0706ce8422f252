// Factors lists of small blocks into the squares of squares.cuh. Lists are often short, so a
// block's latency counts for more than its memory.
#include "batched/cuda/list_kernels.cuh"
#include "batched/cuda/tiles/squares.cuh"

namespace sungpu::cuda {
namespace {

class TileLists final : public ListKernels {
 public:
  TileLists(const symbolic::Plan& plan, const Structure& structure)
      : executor_(structure.executor()), squares_(plan, structure) {}

  void factor(const MatrixView& a, BlockList list, Weights /*weights*/, FactorCheck check,
              Report report) override {
    launch(*executor_, squares_.grid_for(list.most), squares_.kernel, *squares_.tables, a, list,
           check, squares_.factors.data(), report, FlagsPost{});
  }

  StoredFactors stored() const override {
    const SquareTables& tables = *squares_.tables;
    return {StoredFactors::Layout::square,
            squares_.factors.data(),
            {},
            tables.order,
            tables.n * tables.n,
            {},
            {}};
  }

  std::size_t bytes() const override { return squares_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  Squares squares_;
};

}  // namespace

std::unique_ptr<ListKernels> make_tiles_for_lists(const SharedPlan& plan,
                                                  const Structure& structure,
                                                  Precision /*wanted*/) {
  if (!Squares::can_hold(*plan, structure)) return nullptr;
  return std::make_unique<TileLists>(*plan, structure);
}

}  // namespace sungpu::cuda

// The host code of the kernels for dense blocks in device memory.
#include <vector>

#include "factors/cuda/kernel_pairs.hpp"
#include "factors/plan_tables.hpp"
#include "multifrontal/cuda/dense/check.cuh"
#include "multifrontal/cuda/dense/factor.cuh"

namespace sungpu::cuda {
namespace dense {
namespace {

// The table of slots then takes 18 MiB, and the check's sums 36 KiB.
constexpr int kMostUnknowns = 1536;

void build(DenseTables& tables, TableUpload& upload, const symbolic::Plan& plan,
           const PatternView& pattern) {
  const int n = plan.size();
  const std::vector<int> pivot_of = symbolic::inverse(plan.order);
  std::vector<int> slots(std::size_t{2} * n * n, kNoSlot);
  pattern.for_each_entry(false, [&](int row, int column, int entry) {
    const int i = pivot_of[row], j = pivot_of[column];
    slots[(kLower * n + j) * n + i] = slots[(kUpper * n + i) * n + j] = pattern.first_slot(entry);
  });
  tables.n = n;
  tables.factor_entries = static_cast<int>(plan.factor_entries());
  tables.upper_shift = static_cast<int>(plan.upper_shift());
  upload.add(tables.slots, slots);
  upload.add(tables.order, plan.order);
}

// A multiprocessor has registers for kMostWarps warps. Small thread blocks keep more of them busy,
// because the last panels have few strips. Large ones serve a batch that would not fill the GPU.
int warps_for(const Structure& structure) {
  const int processors = device_attribute(*structure.executor(), cudaDevAttrMultiProcessorCount);
  int warps = 4;
  while (warps < kMostWarps && structure.shape().blocks <= processors * kMostWarps / (2 * warps)) {
    warps *= 2;
  }
  return warps;
}

class DenseKernels final : public FactorKernels {
 public:
  DenseKernels(const symbolic::Plan& plan, const Structure& structure)
      : executor_(structure.executor()),
        blocks_(structure.shape().blocks),
        warps_(warps_for(structure)),
        tables_(
            plan_tables<DenseTables>(plan, structure, [&](DenseTables& view, TableUpload& upload) {
              build(view, upload, plan, structure.pattern().host_view());
            })) {
    grant_shared_memory(*executor_, factor_blocks);
  }

  void factor(const MatrixView& a, FactorCheck check, double* factors, Report report) override {
    launch(*executor_, {blocks_, warps_ * kWarp, sizeof(Multipliers) * kDepth * warps_},
           factor_blocks, *tables_, a, factors);
    launch(*executor_, {blocks_, kCheckThreads, sizeof(PivotSums) * tables_->n}, check_blocks,
           *tables_, a, factors, check, report);
  }

  std::size_t bytes() const override { return tables_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  int blocks_, warps_;
  Tables<DenseTables> tables_;
};

bool has_full_factors(const symbolic::Plan& plan) {
  const std::int64_t n = plan.size();
  return plan.factor_entries() == (plan.symmetric() ? n * (n + 1) / 2 : n * n);
}

}  // namespace
}  // namespace dense

std::unique_ptr<FactorKernels> make_dense_factor(const symbolic::Plan& plan,
                                                 const Structure& structure) {
  using namespace dense;
  const bool suits = plan.tree && plan.size() <= kMostUnknowns && has_full_factors(plan) &&
                     structure.pattern().has_one_slot_per_entry();
  return suits ? std::make_unique<DenseKernels>(plan, structure) : nullptr;
}

}  // namespace sungpu::cuda

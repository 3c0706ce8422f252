// Cholesky and LDL^T for many small, sparse blocks: chooses the size of a group, and builds its
// tables.
#include <algorithm>
#include <vector>

#include "batched/cuda/groups/kernels.cuh"
#include "batched/cuda/mirrored/factors.cuh"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace groups {
namespace {

// Scheduling this many products takes some tens of milliseconds.
constexpr std::int64_t kMostProducts = 100'000;

std::size_t shared_bytes(Layout layout) { return sizeof(double) * layout.doubles(); }

// Larger groups share each piece among more blocks, but make a warp's share of a round smaller.
constexpr int kMostBlocks = 8;

bool is_definite(const symbolic::Plan& plan) {
  return plan.symmetry == symbolic::Symmetry::definite;
}

Layout largest_layout(const symbolic::Plan& plan) {
  return {kMostBlocks, static_cast<int>(plan.factor_entries()), plan.size(),
          is_definite(plan) ? 1 : symbolic::kSumVectors};
}

int groups_on_a_multiprocessor(Layout layout, const Executor& executor) {
  constexpr int kStaticBytes = 128;
  const auto bytes = static_cast<int>(shared_bytes(layout)) + kStaticBytes +
                     device_attribute(executor, cudaDevAttrReservedSharedMemoryPerBlock);
  return device_attribute(executor, cudaDevAttrMaxSharedMemoryPerMultiprocessor) / bytes;
}

// While one group is being loaded and another stored, a third should keep the multiprocessor busy.
// A group gets more threads if there is room for only a few.
void choose_sizes(GroupTables& tables, Layout layout, const Executor& executor) {
  while (layout.blocks > 1 && groups_on_a_multiprocessor(layout, executor) < 3) layout.blocks /= 2;
  const int groups = groups_on_a_multiprocessor(layout, executor);
  tables.layout = layout;
  tables.threads = groups <= 4 && layout.blocks > 1 ? kMostThreads : kMostThreads / 2;
  tables.look_ahead = layout.blocks * ceil_div(groups, 2) *
                      device_attribute(executor, cudaDevAttrMultiProcessorCount);
}

void add_entries(GroupTables& tables, const symbolic::Plan& plan, const PatternView& pattern,
                 TableUpload& upload) {
  const std::vector<int> pivot_of = symbolic::inverse(plan.order);
  std::vector<Source> diagonals;
  for (const int i : plan.order) diagonals.push_back(pattern.source(pattern.diagonal[i]));
  std::vector<OffDiagonal> off_diagonals;
  std::vector<int> row_length(pattern.n, 1);
  for_each_mirror_pair(pattern, [&](MirrorPair pair, int column) {
    const auto [j, i] = std::minmax(pivot_of[pair.row], pivot_of[column]);
    off_diagonals.push_back({pair, tables.layout.place(static_cast<int>(plan.position(i, j)))});
    ++row_length[i];
    ++row_length[j];
  });
  tables.pairs = static_cast<int>(off_diagonals.size());
  tables.longest_row = *std::max_element(row_length.begin(), row_length.end());
  upload.add(tables.diagonals, diagonals);
  upload.add(tables.off_diagonals, off_diagonals);
}

// Only the given plan's order is used, since the zeros that pad its fronts would be a waste here.
void build(GroupTables& tables, TableUpload& upload, const symbolic::Plan& given,
           const Structure& structure) {
  const Pattern& pattern = structure.pattern();
  const symbolic::Plan plan =
      symbolic::exact_plan({pattern.row_start, pattern.column}, given.symmetry, given.order);
  const auto packed = mirrored::Layout::of(plan, plan);
  if (!packed) return;
  tables.packed.build(*packed, upload);
  choose_sizes(tables, largest_layout(plan), *structure.executor());
  const Layout layout = tables.layout;
  upload.add(tables.order, plan.order);
  add_entries(tables, plan, pattern.host_view(), upload);

  const bool cholesky = is_definite(plan);
  const auto add_program = [&](Program& program, const std::vector<symbolic::Sum>& sums) {
    const int workers = tables.threads / layout.blocks;
    const Encoded encoded =
        encode(symbolic::schedule_sums(sums, layout.zero(), workers, Piece::products(cholesky)),
               layout, cholesky);
    program.length = static_cast<int>(encoded.stretches.size()) - Encoded::kSpareStretches;
    upload.add(program.stretches, encoded.stretches);
    upload.add(program.pieces, encoded.pieces);
  };
  add_program(tables.factor, cholesky ? symbolic::cholesky_sums(plan) : symbolic::ldlt_sums(plan));
  if (cholesky) return;
  add_program(tables.sizes, symbolic::size_sums(plan));
  add_program(tables.growth, symbolic::growth_sums(plan));
}

class GroupFactors final : public mirrored::MirroredFactors {
 public:
  GroupFactors(const SharedPlan& shared_plan, const Structure& structure,
               Tables<GroupTables> tables, Precision precision)
      : MirroredFactors(shared_plan, structure, tables->packed, precision),
        tables_(std::move(tables)) {
    storage_ = Buffer<std::byte>(executor_, groups(), group_bytes());
    grant_shared_memory(*executor_, kernel());
  }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    assert(check.cholesky == is_definite(plan()));
    check.single = single_;
    const Layout layout = tables_->layout;
    launch(*executor_, {ceil_div(blocks_, layout.blocks), tables_->threads, shared_bytes(layout)},
           kernel(), *tables_, a, blocks_, check, storage_.data(), report);
  }

  bool checks_symmetry() const override { return true; }
  std::int64_t entries() const override { return tables_->layout.entries; }
  std::size_t bytes() const override { return storage_.bytes() + tables_.bytes(); }

 private:
  using Kernel = decltype(&factor_group<1, true>);

  template <int Blocks = kMostBlocks>
  Kernel kernel() const {
    if constexpr (Blocks > 1) {
      if (tables_->layout.blocks < Blocks) return kernel<Blocks / 2>();
    }
    return is_definite(plan()) ? factor_group<Blocks, true> : factor_group<Blocks, false>;
  }

  Tables<GroupTables> tables_;
};

bool is_small_enough(const symbolic::Plan& plan, const Executor& executor) {
  const int most_bytes = device_attribute(executor, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const std::int64_t doubles =
      plan.factor_entries() + std::int64_t{largest_layout(plan).vectors} * plan.size();
  if (doubles * std::int64_t{sizeof(double)} > most_bytes - kOverheadBytes) return false;
  std::int64_t products = 0;
  for (int k = 0; k < plan.size(); ++k) {
    const std::int64_t length = plan.lower.indices(k).size();
    products += length * (length + 1) / 2;
  }
  return products <= kMostProducts;
}

}  // namespace
}  // namespace groups

std::unique_ptr<Factors> make_groups(const SharedPlan& plan, const Structure& structure,
                                     Precision wanted) {
  using namespace groups;
  if (!plan->symmetric() || !structure.pattern().has_one_slot_per_entry()) return nullptr;
  if (!is_small_enough(*plan, *structure.executor())) return nullptr;
  auto tables = plan_tables<GroupTables>(
      *plan, structure,
      [&](GroupTables& view, TableUpload& upload) { build(view, upload, *plan, structure); });
  if (!mirrored::can_solve(tables->packed, *structure.executor())) return nullptr;
  return std::make_unique<GroupFactors>(plan, structure, std::move(tables), wanted);
}

}  // namespace sungpu::cuda

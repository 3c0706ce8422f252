// Cholesky for many small, sparse blocks: chooses the size of a group, and builds its tables.
#include <algorithm>
#include <vector>

#include "batched/cuda/groups/kernels.cuh"
#include "factors/factors.hpp"
#include "factors/plan_tables.hpp"
#include "symbolic/cholesky_sums.hpp"

namespace sungpu::cuda {
namespace groups {
namespace {

// Scheduling this many products takes some tens of milliseconds.
constexpr std::int64_t kMostProducts = 100'000;

std::size_t shared_bytes(Layout layout) { return sizeof(double) * staging_size(layout.doubles()); }

// Larger groups share each piece among more blocks, but make a warp's share of a round smaller.
constexpr int kMostBlocks = 8;

int groups_on_a_multiprocessor(Layout layout, const Executor& executor) {
  constexpr int kStaticBytes = 128;
  const auto bytes = static_cast<int>(shared_bytes(layout)) + kStaticBytes +
                     device_attribute(executor, cudaDevAttrReservedSharedMemoryPerBlock);
  return device_attribute(executor, cudaDevAttrMaxSharedMemoryPerMultiprocessor) / bytes;
}

// While one group is being loaded and another stored, a third should keep the multiprocessor busy.
// A group gets more threads if there is room for only a few.
void choose_sizes(GroupTables& tables, int entries, int n, const Executor& executor) {
  Layout layout{kMostBlocks, entries, n};
  while (layout.blocks > 1 && groups_on_a_multiprocessor(layout, executor) < 3) layout.blocks /= 2;
  const int groups = groups_on_a_multiprocessor(layout, executor);
  tables.layout = layout;
  tables.threads = groups <= 4 && layout.blocks > 1 ? kMostThreads : kMostThreads / 2;
  tables.look_ahead = layout.blocks * ceil_div(groups, 2) *
                      device_attribute(executor, cudaDevAttrMultiProcessorCount);
  tables.inverse_n = UINT32_MAX / n + 1;
}

void add_program(Program& program, const std::vector<symbolic::Round>& rounds, Layout layout,
                 TableUpload& upload) {
  const Encoded encoded = encode(rounds, layout);
  program.length = static_cast<int>(encoded.stretches.size()) - Encoded::kSpareStretches;
  upload.add(program.stretches, encoded.stretches);
  upload.add(program.pieces, encoded.pieces);
}

void add_entries(GroupTables& tables, const symbolic::Plan& plan, const PatternView& pattern,
                 TableUpload& upload) {
  const std::vector<int> pivot_of = symbolic::inverse(plan.order);
  std::vector<Diagonal> diagonals;
  for (int i = 0; i < pattern.n; ++i) {
    diagonals.push_back({pattern.source(pattern.diagonal[i]), tables.layout.place(pivot_of[i])});
  }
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
  choose_sizes(tables, static_cast<int>(plan.factor_entries()), plan.size(), *structure.executor());
  const Layout layout = tables.layout;
  upload.add(tables.order, plan.order);
  add_entries(tables, plan, pattern.host_view(), upload);

  const auto schedule = [&](const std::vector<symbolic::Sum>& sums) {
    return symbolic::schedule_sums(sums, layout.zero(), tables.threads / layout.blocks);
  };
  add_program(tables.factor, schedule(symbolic::factor_sums(plan)), layout, upload);
  std::vector<symbolic::Round> sweeps = schedule(symbolic::forward_sums(plan));
  for (symbolic::Round& round : schedule(symbolic::backward_sums(plan))) {
    sweeps.push_back(std::move(round));
  }
  add_program(tables.solve, sweeps, layout, upload);
}

template <int Blocks>
class GroupFactors final : public Factors {
 public:
  GroupFactors(const SharedPlan& shared_plan, const Structure& structure,
               Tables<GroupTables> tables)
      : Factors(shared_plan),
        executor_(structure.executor()),
        blocks_(structure.shape().blocks),
        tables_(std::move(tables)),
        factors_(executor_, ceil_div(blocks_, Blocks), Blocks * tables_->layout.entries) {
    grant_shared_memory(*executor_, factor_group<Blocks>);
    grant_shared_memory(*executor_, solve_group<Blocks>);
  }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    assert(check.cholesky);
    launch(*executor_, grid(), factor_group<Blocks>, *tables_, a, blocks_, check, factors_.data(),
           report);
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    launch(*executor_, grid(), solve_group<Blocks>, *tables_, shape, factors_.data(), statuses,
           sides);
  }

  bool checks_symmetry() const override { return true; }
  std::int64_t entries() const override { return tables_->layout.entries; }
  std::size_t bytes() const override { return factors_.bytes() + tables_.bytes(); }

 private:
  Grid grid() const {
    return {ceil_div(blocks_, Blocks), tables_->threads, shared_bytes(tables_->layout)};
  }

  std::shared_ptr<Executor> executor_;
  int blocks_;
  Tables<GroupTables> tables_;
  Buffer<double> factors_;
};

template <int Blocks = kMostBlocks>
std::unique_ptr<Factors> make(const SharedPlan& plan, const Structure& structure,
                              Tables<GroupTables> tables) {
  if constexpr (Blocks > 1) {
    if (tables->layout.blocks < Blocks) return make<Blocks / 2>(plan, structure, std::move(tables));
  }
  return std::make_unique<GroupFactors<Blocks>>(plan, structure, std::move(tables));
}

bool is_small_enough(const symbolic::Plan& plan, const Executor& executor) {
  const int most_bytes = device_attribute(executor, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const std::int64_t doubles = plan.factor_entries() + plan.size();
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

std::unique_ptr<Factors> make_cholesky_groups(const SharedPlan& plan, const Structure& structure,
                                              Precision /*wanted*/) {
  using namespace groups;
  if (plan->symmetry != symbolic::Symmetry::definite) return nullptr;
  if (plan->size() == 1 || !structure.pattern().has_one_slot_per_entry()) return nullptr;
  if (!is_small_enough(*plan, *structure.executor())) return nullptr;
  return make(
      plan, structure,
      plan_tables<GroupTables>(*plan, structure, [&](GroupTables& view, TableUpload& upload) {
        build(view, upload, *plan, structure);
      }));
}

}  // namespace sungpu::cuda

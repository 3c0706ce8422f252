#include "batched/cuda/head_tail/tables.cuh"

#include <algorithm>
#include <array>
#include <cassert>
#include <climits>
#include <cstddef>
#include <vector>

#include "batched/cuda/head_tail/banks.hpp"
#include "batched/cuda/lane_tile.cuh"

namespace sungpu::cuda {
namespace {

using symbolic::BorderEntry;

// Returns the position in the workspace for each position of symbolic/plan.hpp. Those from
// plan.factor_entries() on stand for the workspace's zero and its border.
std::vector<int> places_of(const symbolic::Plan& plan, const PatternView& pattern,
                           const std::vector<int>& rank_of, WorkspaceLayout workspace) {
  constexpr int kUnplaced = -1;
  std::vector<int> place(plan.factor_entries(), kUnplaced), vacated;
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    const std::int64_t position = plan.entry_position[entry];
    if (position >= plan.size()) {
      place[position] = workspace.position_of(pattern.first_slot(entry));
    } else if (pattern.source(entry).code >= 0) {
      vacated.push_back(workspace.position_of(pattern.first_slot(entry)));
    }
  }
  for (int k = 0; k < plan.size(); ++k) place[k] = workspace.diagonal + rank_of[k];
  std::size_t reused = 0;
  int next = workspace.position_of(pattern.slots);
  for (int& own : place) {
    if (own == kUnplaced) own = reused < vacated.size() ? vacated[reused++] : next++;
  }
  assert(next == workspace.diagonal);
  for (int position = workspace.zero; position < workspace.end; ++position)
    place.push_back(position);
  return place;
}

// An update's target and then its operands, as positions in the workspace.
using Accesses = std::array<int, 4>;

// Deals the updates of a step to `lanes` lanes, so that few of those which shared memory serves
// together meet in a bank. The other lanes get `idle`.
std::vector<Accesses> dealt_by_bank(const std::vector<Accesses>& updates, int lanes, int idle) {
  constexpr int kServed = kWarp / 2;
  struct HalfWarp {
    std::array<BankUse, 4> use;
    int busy = 0;
  };
  std::vector<HalfWarp> halves(lanes / kServed);
  std::vector<Accesses> dealt(lanes, {idle, idle, idle, idle});
  for (const Accesses& update : updates) {
    int best = 0, least = INT_MAX;
    for (int h = 0; h < lanes / kServed && least > 0; ++h) {
      if (halves[h].busy == kServed) continue;
      int cost = 0;
      for (int k = 0; k < 4; ++k) {
        const int conflicts = halves[h].use[k].conflicts(0, update[k]);
        cost += conflicts * conflicts * (k == 0 ? 2 : 1);  // The target is also written.
      }
      if (cost < least) best = h, least = cost;
    }
    for (int k = 0; k < 4; ++k) halves[best].use[k].add(0, update[k]);
    dealt[best * kServed + halves[best].busy++] = update;
  }
  return dealt;
}

template <class Index>
class TableWriter {
 public:
  using Positions = PositionsOf<Index>;
  using Table = std::vector<Positions>;

  TableWriter(const symbolic::Plan& plan, const PatternView& pattern, int edge, int tile)
      : plan_(plan),
        split_(plan, edge * tile),
        workspace_(WorkspaceLayout::of(plan, pattern, edge, tile, kWorkspaceOnChip<Index>)),
        place_(places_of(plan, pattern, split_.rank_of(), workspace_)),
        edge_(edge),
        tile_(tile) {}

  WorkspaceLayout workspace() const { return workspace_; }
  const std::vector<int>& place() const { return place_; }
  const symbolic::HeadAndTail& split() const { return split_; }
  int zero() const { return workspace_.zero; }
  int panels() const { return ceil_div(static_cast<int>(split_.reaching().size()), kPanelPivots); }

  Table head() const {
    const int threads = edge_ * edge_, lanes = kUpdatesForEachThread * threads;
    const auto border = static_cast<int>(plan_.factor_entries()) + workspace_.border - zero();
    Table table;
    for (const symbolic::Step& step :
         symbolic::list_schedule(split_.updates(border), static_cast<int>(place_.size()), lanes)) {
      std::vector<Accesses> updates;
      for (const auto& [target, from] : step) {
        updates.push_back({place_[target], place_[from[0]], place_[from[1]], place_[from[2]]});
      }
      // Updates by one pivot share operands, and so are best served together.
      std::stable_sort(updates.begin(), updates.end(),
                       [](const Accesses& a, const Accesses& b) { return a[3] < b[3]; });
      updates = dealt_by_bank(updates, lanes, zero());
      for (int thread = 0; thread < threads; ++thread) {
        table.push_back(pack([&](int k) { return updates[k / 4 * threads + thread][k % 4]; }));
      }
    }
    return table;
  }

  Table panel_rows() const {
    Table table;
    for (int panel = 0; panel < panels(); ++panel) {
      for (int lane = 0; lane < edge_ * kPanelPivots; ++lane) {
        const int pivot = reaching(panel, lane % kPanelPivots);
        table.push_back(pack([&](int a) { return position(tail(a, lane / kPanelPivots), pivot); }));
      }
    }
    return table;
  }

  // Builds HeadTailTables::panel_columns. A tensor core's result has eight columns, and the lanes
  // in column c of a warp receive columns 2 c and 2 c + 1. The table orders the entries of U so
  // that those two results belong to adjacent columns of the receiving lane's tile.
  Table panel_columns() const {
    Table table;
    for (int panel = 0; panel < panels(); ++panel) {
      for (int lane = 0; lane < 2 * edge_ * kPanelPivots; ++lane) {
        const int pivot = reaching(panel, lane % kPanelPivots);
        const int any_pivot = pivot != kNone ? pivot : reaching(panel, 0);
        const int border = workspace_.border + BorderEntry::kValues * split_.rank_of()[any_pivot];
        const int column = lane / kPanelPivots;
        table.push_back(pack([&](int pair) {
          const bool plain = lane / kWarp % 2 == 1;
          if (pair == kPanelPivotIndex) return place_[any_pivot];
          if (pair == kPanelYIndex)
            return border + (plain ? BorderEntry::kPlainY : BorderEntry::kY);
          if (pair == kPanelWIndex) return border + BorderEntry::kW;
          return position(pivot, tail(2 * pair + column % 2, column / 2));
        }));
      }
    }
    return table;
  }

  Table square() const {
    const LaneGrid grid{edge_};
    Table table;
    for (int a = 0; a < tile_; ++a) {
      for (int lane = 0; lane < edge_ * edge_; ++lane) {
        table.push_back(pack(
            [&](int b) { return position(tail(a, grid.row(lane)), tail(b, grid.column(lane))); }));
      }
    }
    return table;
  }

 private:
  static constexpr int kNone = -1;

  template <class PositionOf>
  static Positions pack(const PositionOf& position_of) {
    Positions positions{};
    for (int k = 0; k < Positions::kCount; ++k) positions.set(k, position_of(k));
    return positions;
  }

  // Returns the pivot of the dense tail that belongs to row `tile` of a lane's tile, for a lane in
  // row `lane` of the team. The same mapping holds for columns. Returns kNone if that row is
  // padding. See batched/cuda/lane_tile.cuh.
  int tail(int tile, int lane) const {
    const int k = (tile - tile_) * edge_ + lane + static_cast<int>(split_.tail().size());
    return k >= 0 && tile < tile_ ? split_.tail()[k] : kNone;
  }

  int reaching(int panel, int k) const {
    const std::size_t index = panel * kPanelPivots + k;
    return index < split_.reaching().size() ? split_.reaching()[index] : kNone;
  }

  int position(int i, int j) const {
    const auto found = i != kNone && j != kNone ? plan_.position(i, j) : symbolic::Plan::kNowhere;
    return found != symbolic::Plan::kNowhere ? place_[found] : zero();
  }

  const symbolic::Plan& plan_;
  symbolic::HeadAndTail split_;
  WorkspaceLayout workspace_;
  std::vector<int> place_;
  int edge_, tile_;
};

// Lists the terms of each sum along a row or column that HeadTailCheck computes; see check.cuh.
struct CheckSums {
  CheckSums(const symbolic::Plan& plan, const PatternView& pattern, const std::vector<int>& rank_of,
            const std::vector<int>& place)
      : columns_of_a(plan.size()),
        rows_of_a(plan.size()),
        rows_of_u(plan.size()),
        rows_of_l(plan.size()) {
    const std::vector<int> pivot_of = symbolic::inverse(plan.order);
    for (int k = 0; k < plan.size(); ++k) {
      const int row = plan.order[k], rank = rank_of[k];
      for (int entry = pattern.row_start[row]; entry < pattern.row_start[row + 1]; ++entry) {
        const SumTerm term{place[plan.entry_position[entry]],
                           rank_of[pivot_of[pattern.column[entry]]]};
        columns_of_a[term.index].push_back({term.position, 0});
        rows_of_a[rank].push_back(term);
      }
      rows_of_u[rank].push_back({place[k], rank});
      auto position = static_cast<int>(plan.upper().value_start[k]);
      for (const int j : plan.upper().indices(k))
        rows_of_u[rank].push_back({place[position++], rank_of[j]});
      rows_of_l[rank].push_back({place[k], rank});
      position = static_cast<int>(plan.lower.value_start[k]);
      for (const int i : plan.lower.indices(k))
        rows_of_l[rank_of[i]].push_back({place[position++], rank});
    }
  }

  std::vector<std::vector<SumTerm>> columns_of_a, rows_of_a, rows_of_u, rows_of_l;
};

template <class Index, class Weight>
void add_sums(SparseSums& table, const std::vector<std::vector<SumTerm>>& sums, SumReaders readers,
              TableUpload& upload) {
  const SparseSumLayout layout(sums, readers, sizeof(Weight));
  std::vector<uint4> terms;
  for (std::size_t first = 0; first < layout.ends.size(); first += readers.threads) {
    for (int quad = 0; quad < SparseSums::kQuads; ++quad) {
      for (int thread = 0; thread < readers.threads; ++thread) {
        const auto word = [&](int k) {
          const std::size_t own = (first + thread) * SparseSums::kQuads + quad;
          const SumTerm term = layout.terms[own * SparseSums::kTermsInQuad + k];
          return SumWord<Index>::template of<Weight>(term).word;
        };
        terms.push_back({word(0), word(1), word(2), word(3)});
      }
    }
  }
  table.steps = layout.steps;
  upload.add(table.terms, terms);
  upload.add(table.ends, layout.ends);
}

// Adds the tables of the solve, and those by which the factorisation writes its multipliers.
template <class Index>
void add_packing(HeadTailTables<Index>& tables, const symbolic::Plan& plan,
                 const std::vector<int>& rank_of, const std::vector<int>& place,
                 TableUpload& upload) {
  const PackedLayout layout(plan);
  const int n = plan.size();
  tables.packed.n = n;
  tables.packed.multipliers = layout.chunk_start.back();
  tables.packed.chunks = static_cast<int>(layout.chunk_start.size()) - 1;
  upload.add(tables.packed.pivot_of, symbolic::inverse(plan.order));
  upload.add(tables.packed.terms, layout.terms);
  upload.add(tables.packed.chunk_start, layout.chunk_start);

  std::vector<int> positions, columns, rows;
  for (const auto [i, j] : layout.origins) {
    positions.push_back(i < n ? place[plan.position(i, j)] : tables.workspace.zero);
    columns.push_back(j < n ? rank_of[j] : n);
    rows.push_back(i < n ? rank_of[i] : n);
  }
  upload.add(tables.origin_column, in_runs<std::uint16_t>(columns, n));
  upload.add(tables.origin_row, in_runs<std::uint16_t>(rows, n));
  upload.add(tables.origin, in_runs<Index>(positions, tables.workspace.zero));
}

}  // namespace

WorkspaceLayout WorkspaceLayout::of(const symbolic::Plan& plan, const PatternView& pattern,
                                    int edge, int tile, bool on_chip) {
  const int n = plan.size(), tail = std::min(n, edge * tile);
  int fill = static_cast<int>(plan.factor_entries()) - pattern.entries();
  for (int i = 0; i < n && fill > 0; ++i) fill -= pattern.source(pattern.diagonal[i]).code >= 0;
  WorkspaceLayout layout{};
  layout.skewed =
      on_chip && edge * tile >= kLeastTailToSkew && n % 8 == 0 && pattern.slots == n * n;
  layout.diagonal = layout.position_of(pattern.slots) + fill;
  layout.zero = layout.diagonal + n;
  layout.border = layout.zero + 1;
  layout.tail_border = layout.border + BorderEntry::kValues * (n - tail);
  // One more double lets the exchange be aligned.
  layout.end =
      layout.tail_border + std::max(BorderEntry::kValues * tail, exchange_values(edge, tile) + 1);
  return layout;
}

template <class Index>
void HeadTailTables<Index>::build(const symbolic::Plan& plan, const PatternView& pattern, int edge,
                                  int tile, int values_on_chip, TableUpload& upload) {
  const TableWriter<Index> writer(plan, pattern, edge, tile);
  const std::vector<int>& rank_of = writer.split().rank_of();
  const std::vector<int>& place = writer.place();
  n = plan.size();
  workspace = writer.workspace();
  workspace.spilled = std::max(workspace.values() - values_on_chip, 0);
  assert(workspace.spilled <= (kWorkspaceOnChip<Index> ? 0 : workspace.diagonal));

  std::vector<int> ranks(n), loaded(n);
  for (int k = 0; k < n; ++k) {
    ranks[plan.order[k]] = rank_of[k];
    const int slot = pattern.source(pattern.diagonal[plan.order[k]]).code;
    loaded[rank_of[k]] = slot >= 0 ? workspace.position_of(slot) : -1;
  }
  upload.add(order, plan.order);
  upload.add(rank_of_unknown, ranks);
  upload.add(loaded_diagonal, loaded);

  std::vector<Irregular> others;
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    const std::int64_t position = plan.entry_position[entry];
    if (pattern.source(entry).code < 0) others.push_back({entry, place[position], position < n});
  }
  irregular_count = static_cast<int>(others.size());
  upload.add(irregular, others);

  const std::vector<Positions> steps = writer.head();
  head_steps = static_cast<int>(steps.size()) / (edge * edge);
  upload.add(head, steps);

  panels = writer.panels();
  upload.add(panel_rows, writer.panel_rows());
  upload.add(panel_columns, writer.panel_columns());

  tail_size = static_cast<int>(writer.split().tail().size());
  upload.add(square, writer.square());
  add_packing(*this, plan, rank_of, place, upload);

  const CheckSums sums(plan, pattern, rank_of, place);
  const SumReaders readers{edge * edge, {workspace.zero, 0}};
  add_sums<Index, ShortDouble>(columns_of_a, sums.columns_of_a, readers, upload);
  add_sums<Index, ShortDouble>(rows_of_a, sums.rows_of_a, readers, upload);
  add_sums<Index, ShortDouble>(rows_of_u, sums.rows_of_u, readers, upload);
  add_sums<Index, ShortPair>(rows_of_l, sums.rows_of_l, readers, upload);
}

template struct HeadTailTables<std::uint16_t>;
template struct HeadTailTables<std::uint32_t>;

}  // namespace sungpu::cuda

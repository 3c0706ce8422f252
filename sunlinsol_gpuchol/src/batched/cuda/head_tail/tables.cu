#include "batched/cuda/head_tail/tables.cuh"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

#include "batched/cuda/lane_tile.cuh"

namespace sungpu::cuda {
namespace {

using symbolic::BorderEntry;

template <class Index>
class TableWriter {
 public:
  using Positions = PositionsOf<Index>;

  TableWriter(const symbolic::Plan& plan, int edge, int tile)
      : plan_(plan),
        split_(plan, edge * tile),
        workspace_(WorkspaceLayout::of(plan, edge, tile)),
        edge_(edge),
        tile_(tile) {}

  const symbolic::HeadAndTail& split() const { return split_; }
  int zero() const { return workspace_.zero; }
  int panels() const { return ceil_div(static_cast<int>(split_.reaching().size()), kPanelPivots); }

  std::vector<Positions> head() const {
    const int threads = edge_ * edge_;
    std::vector<Positions> table;
    for (const symbolic::Step& step : symbolic::list_schedule(
             split_.updates(workspace_.border), workspace_.end, kUpdatesForEachThread * threads)) {
      assert(static_cast<int>(step.size()) <= kUpdatesForEachThread * threads);
      for (int thread = 0; thread < threads; ++thread) {
        table.push_back(pack([&](int k) {
          const std::size_t update = k / 4 * threads + thread;
          if (update >= step.size()) return zero();
          return k % 4 == 0 ? step[update].target : step[update].operands[k % 4 - 1];
        }));
      }
    }
    return table;
  }

  std::vector<Positions> panel_rows() const {
    std::vector<Positions> table;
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
  std::vector<Positions> panel_columns() const {
    std::vector<Positions> table;
    for (int panel = 0; panel < panels(); ++panel) {
      for (int lane = 0; lane < 2 * edge_ * kPanelPivots; ++lane) {
        const int pivot = reaching(panel, lane % kPanelPivots);
        const int any_pivot = pivot != kNone ? pivot : reaching(panel, 0);
        const int border = workspace_.border + BorderEntry::kValues * split_.rank_of()[any_pivot];
        const int column = lane / kPanelPivots;
        table.push_back(pack([&](int pair) {
          const bool plain = column / 2 % 2 == 1;
          if (pair == kPanelPivotIndex) return any_pivot;
          if (pair == kPanelYIndex)
            return border + (plain ? BorderEntry::kPlainY : BorderEntry::kY);
          if (pair == kPanelWIndex) return border + BorderEntry::kW;
          return position(pivot, tail(2 * pair + column % 2, column / 2));
        }));
      }
    }
    return table;
  }

  std::vector<Positions> square() const {
    const LaneGrid grid{edge_};
    std::vector<Positions> table;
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
    return found != symbolic::Plan::kNowhere ? static_cast<int>(found) : zero();
  }

  const symbolic::Plan& plan_;
  symbolic::HeadAndTail split_;
  WorkspaceLayout workspace_;
  int edge_, tile_;
};

// Lists the terms of each sum along a row or column that HeadTailCheck computes; see check.cuh.
struct CheckSums {
  CheckSums(const symbolic::Plan& plan, const PatternView& pattern, const std::vector<int>& rank_of)
      : columns_of_a(plan.size()),
        rows_of_a(plan.size()),
        rows_of_u(plan.size()),
        rows_of_l(plan.size()) {
    const std::vector<int> pivot_of = symbolic::inverse(plan.order);
    for (int k = 0; k < plan.size(); ++k) {
      const int row = plan.order[k], rank = rank_of[k];
      for (int entry = pattern.row_start[row]; entry < pattern.row_start[row + 1]; ++entry) {
        const SumTerm term{static_cast<int>(plan.entry_position[entry]),
                           rank_of[pivot_of[pattern.column[entry]]]};
        columns_of_a[term.index].push_back({term.position, 0});
        rows_of_a[rank].push_back(term);
      }
      rows_of_u[rank].push_back({k, rank});
      auto position = static_cast<int>(plan.upper().value_start[k]);
      for (const int j : plan.upper().indices(k))
        rows_of_u[rank].push_back({position++, rank_of[j]});
      rows_of_l[rank].push_back({k, rank});
      position = static_cast<int>(plan.lower.value_start[k]);
      for (const int i : plan.lower.indices(k)) rows_of_l[rank_of[i]].push_back({position++, rank});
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

}  // namespace

WorkspaceLayout WorkspaceLayout::of(const symbolic::Plan& plan, int edge, int tile) {
  const int tail = std::min(plan.size(), edge * tile);
  const int head_values = BorderEntry::kValues * (plan.size() - tail);
  const auto zero = static_cast<int>(plan.factor_entries());
  const int tail_border = ceil_div(zero + 1 + head_values, 2) * 2;
  return {zero, tail_border - head_values, tail_border,
          tail_border + std::max(BorderEntry::kValues * tail, exchange_values(edge, tile))};
}

void PackedTables::build(const symbolic::Plan& plan, TableUpload& upload) {
  const PackedLayout layout(plan);
  n = plan.size();
  multipliers = layout.chunk_start.back();
  chunks = static_cast<int>(layout.chunk_start.size()) - 1;
  upload.add(pivot_of, symbolic::inverse(plan.order));
  upload.add(terms, layout.terms);
  upload.add(chunk_start, layout.chunk_start);
  upload.add(origin, in_runs<std::uint32_t>(layout.origin, 0));
  upload.add(row, in_runs<std::uint16_t>(layout.row, 0));
}

template <class Index>
void HeadTailTables<Index>::build(const symbolic::Plan& plan, const PatternView& pattern, int edge,
                                  int tile, TableUpload& upload) {
  const TableWriter<Index> writer(plan, edge, tile);
  n = plan.size();
  workspace = WorkspaceLayout::of(plan, edge, tile);
  upload.add(order, plan.order);
  upload.add(pivot_of_rank, symbolic::inverse(writer.split().rank_of()));

  std::vector<int> positions(pattern.slots, workspace.zero);
  std::vector<Irregular> others;
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    const auto position = static_cast<int>(plan.entry_position[entry]);
    if (const int slot = pattern.source(entry).code; slot >= 0) {
      positions[slot] = position;
    } else {
      others.push_back({entry, position});
    }
  }
  upload.add(slot_position, in_runs<Index>(positions, workspace.zero));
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

  const CheckSums sums(plan, pattern, writer.split().rank_of());
  const SumReaders readers{edge * edge, {workspace.zero, 0}, kWorkspaceOnChip<Index>};
  add_sums<Index, ShortDouble>(columns_of_a, sums.columns_of_a, readers, upload);
  add_sums<Index, ShortDouble>(rows_of_a, sums.rows_of_a, readers, upload);
  add_sums<Index, ShortDouble>(rows_of_u, sums.rows_of_u, readers, upload);
  add_sums<Index, ShortPair>(rows_of_l, sums.rows_of_l, readers, upload);
}

template struct HeadTailTables<std::uint16_t>;
template struct HeadTailTables<std::uint32_t>;

}  // namespace sungpu::cuda

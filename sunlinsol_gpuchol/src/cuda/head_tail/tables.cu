#include "cuda/head_tail/tables.cuh"

#include <cstddef>
#include <vector>

#include "cuda/lane_tile.cuh"

namespace sungpu::cuda {
namespace {

template <class Index>
class TableWriter {
 public:
  using Places = PlacesOf<Index>;

  TableWriter(const analysis::Plan& plan, int side, int tile)
      : plan_(plan), split_(plan, side * tile), side_(side), tile_(tile) {}

  const analysis::HeadAndTail& split() const { return split_; }
  int zero() const { return static_cast<int>(plan_.factor_entries()); }
  int panels() const { return ceil_div(static_cast<int>(split_.reaching().size()), kPanelPivots); }

  std::vector<Places> head() const {
    const int threads = side_ * side_;
    std::vector<Places> table;
    for (const analysis::Step& step :
         analysis::list_schedule(split_.updates(), zero(), kUpdatesForEachThread * threads)) {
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

  std::vector<Places> panel_rows() const {
    std::vector<Places> table;
    for (int panel = 0; panel < panels(); ++panel) {
      for (int lane = 0; lane < side_ * kPanelPivots; ++lane) {
        const int pivot = reaching(panel, lane % kPanelPivots);
        table.push_back(pack([&](int a) { return position(tail(a, lane / kPanelPivots), pivot); }));
      }
    }
    return table;
  }

  // Of a fragment's eight columns, lane column c gets 2 c and 2 c + 1: those of two adjacent tiles.
  std::vector<Places> panel_columns() const {
    std::vector<Places> table;
    for (int panel = 0; panel < panels(); ++panel) {
      for (int lane = 0; lane < 2 * side_ * kPanelPivots; ++lane) {
        const int pivot = reaching(panel, lane % kPanelPivots);
        const int column = lane / kPanelPivots;
        table.push_back(pack([&](int pair) {
          if (pair == kPanelPivotPlace) return pivot != kNone ? pivot : reaching(panel, 0);
          return position(pivot, tail(2 * pair + column % 2, column / 2));
        }));
      }
    }
    return table;
  }

  std::vector<Places> square() const {
    const LaneGrid grid{side_};
    std::vector<Places> table;
    for (int a = 0; a < tile_; ++a) {
      for (int lane = 0; lane < side_ * side_; ++lane) {
        table.push_back(pack(
            [&](int b) { return position(tail(a, grid.row(lane)), tail(b, grid.column(lane))); }));
      }
    }
    return table;
  }

 private:
  static constexpr int kNone = -1;

  template <class Place>
  static Places pack(const Place& place) {
    Places places{};
    for (int k = 0; k < Places::kCount; ++k) places.set(k, place(k));
    return places;
  }

  // The pivot of a lane's row or column in a tile.
  int tail(int tile, int lane) const {
    const int k = (tile - tile_) * side_ + lane + static_cast<int>(split_.tail().size());
    return k >= 0 && tile < tile_ ? split_.tail()[k] : kNone;
  }

  int reaching(int panel, int k) const {
    const std::size_t index = panel * kPanelPivots + k;
    return index < split_.reaching().size() ? split_.reaching()[index] : kNone;
  }

  int position(int i, int j) const {
    const auto found = i != kNone && j != kNone ? plan_.position(i, j) : analysis::Plan::kNowhere;
    return found != analysis::Plan::kNowhere ? static_cast<int>(found) : zero();
  }

  const analysis::Plan& plan_;
  analysis::HeadAndTail split_;
  int side_, tile_;
};

}  // namespace

void StreamTables::build(const analysis::Plan& plan, TableUpload& upload) {
  const StreamLayout layout(plan);
  n = plan.size();
  multipliers = layout.chunk_start.back();
  chunks = static_cast<int>(layout.chunk_start.size()) - 1;
  upload.add(pivot_of, analysis::inverse(plan.order));
  upload.add(terms, layout.terms);
  upload.add(chunk_start, layout.chunk_start);
  upload.add(origin, in_runs<std::uint32_t>(layout.origin, 0));
  upload.add(row, in_runs<std::uint16_t>(layout.row, 0));
}

template <class Index>
void HeadTailTables<Index>::build(const analysis::Plan& plan, const PatternView& pattern, int side,
                                  int tile, TableUpload& upload) {
  const TableWriter<Index> writer(plan, side, tile);
  n = plan.size();
  zero = writer.zero();

  std::vector<int> positions(pattern.slots, zero);
  std::vector<Irregular> others;
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    const auto position = static_cast<int>(plan.entry_position[entry]);
    if (const int slot = pattern.source(entry).code; slot >= 0) {
      positions[slot] = position;
    } else {
      others.push_back({entry, position});
    }
  }
  upload.add(slot_position, in_runs<Index>(positions, zero));
  irregular_count = static_cast<int>(others.size());
  upload.add(irregular, others);

  const std::vector<Places> steps = writer.head();
  head_steps = static_cast<int>(steps.size()) / (side * side);
  upload.add(head, steps);

  panels = writer.panels();
  upload.add(panel_rows, writer.panel_rows());
  upload.add(panel_columns, writer.panel_columns());

  tail_size = static_cast<int>(writer.split().tail().size());
  upload.add(tail_pivot, writer.split().tail());
  upload.add(square, writer.square());
}

template struct HeadTailTables<std::uint16_t>;
template struct HeadTailTables<std::uint32_t>;

}  // namespace sungpu::cuda

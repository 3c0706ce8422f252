// Subtracts the product of the head's columns and rows from the tail, which is in registers, on the
// tensor cores. It multiplies mostly zeros, but reads each operand only once. A list of updates
// would access the workspace five times for each.
#pragma once

#include "batched/cuda/head_tail/own_block.cuh"
#include "batched/cuda/head_tail/tensor_core.cuh"
#include "batched/cuda/lane_tile.cuh"

namespace sungpu::cuda {

template <class Index, int Edge, int Tile, int Batch>
class HeadProduct : OwnBlock<Index, Edge * Edge, Batch> {
  using Own = OwnBlock<Index, Edge * Edge, Batch>;
  using Own::exists, Own::tables_, Own::tail_border, Own::workspace_;
  using Positions = PositionsOf<Index>;
  using Tail = LaneTile<Edge, Tile>;

 public:
  __device__ explicit HeadProduct(const Own& own) : Own(own) {}

  // Starts to load the table of the panels, `AtOnce` at a time.
  template <int AtOnce>
  __device__ auto open() const {
    return in_batches<AtOnce>(0, tables_.panels, 1, [this](int panel) {
      const int row_lane = Tail::r() * kPanelPivots + threadIdx.x % kPanelPivots;
      const int column_lane = Tail::c() / 4 * kWarp + threadIdx.x % kWarp;
      return Panel{fetch(tables_.panel_rows + panel * Edge * kPanelPivots + row_lane),
                   fetch(tables_.panel_columns + panel * 2 * Edge * kPanelPivots + column_lane)};
    });
  }

  // Also adds the head's share to the tail's border in the workspace.
  template <class Panels>
  __device__ void subtract(Panels& panels, Tail& tail) const {
    BorderSums sums;
    panels.for_each([&](const Panel& panel) {
      const auto of_pivot = [&](int k) {
        return kWorkspaceOnChip<Index> ? workspace_.at(panel.columns, k)
                                       : *workspace_.from(panel.columns[k]);
      };
      const double factor = -reciprocal(of_pivot(kPanelPivotIndex));
      const double y = of_pivot(kPanelYIndex) * fabs(factor), w = of_pivot(kPanelWIndex);
      double u[kPairs], l[Tile];
#pragma unroll
      for (int p = 0; p < kPairs; ++p) u[p] = workspace_.at(panel.columns, p);
#pragma unroll
      for (int a = 0; a < Tile; ++a) l[a] = workspace_.at(panel.rows, a);
      // Without this barrier the compiler saves registers by moving each load above down to its
      // use. The warp would then wait for device memory several times for each panel.
      if constexpr (!kWorkspaceOnChip<Index>) __syncwarp();

#pragma unroll
      for (int a = 0; a < Tile; ++a) sums.y[a] += fabs(l[a]) * y;
#pragma unroll
      for (int p = 0; p < kPairs; ++p) {
        // The head's rows of U are short, so in a wide tail a warp often has none of their
        // entries.
        if (Edge > 8 && !__any_sync(kWholeWarp, exists(panel.columns[p]))) continue;
        sums.w[p] += fabs(u[p] * factor) * w;
        multiply(tail, p, l, u[p] * factor);
      }
    });
    add_to_border(tail, sums);
  }

 private:
  static constexpr int kPairs = (Tile + 1) / 2;

  struct Panel {
    Positions rows, columns;
  };

  // Adds the product of l and u to the columns 2 p and 2 p + 1 of the lanes' tiles, on the tensor
  // cores.
  __device__ static void multiply(Tail& tail, int p, const double (&l)[Tile], double u) {
    double unused[2] = {};
    const auto pair_in = [&](int a, double& spare) {
      return Sums{tail.entry[a][2 * p], 2 * p + 1 < Tile ? tail.entry[a][2 * p + 1] : spare};
    };
#pragma unroll
    for (int a = 0; a + 1 < Tile; a += 2) {
      multiply_add(l[a], l[a + 1], u, pair_in(a, unused[0]), pair_in(a + 1, unused[1]));
    }
    if constexpr (Tile % 2 == 1) multiply_add(l[Tile - 1], u, pair_in(Tile - 1, unused[0]));
  }

  // What one lane has summed for the tail's border, over its own pivot of each panel. The warps of
  // odd groups of columns sum the plain y instead of y.
  struct BorderSums {
    double y[Tile] = {};    // for the rows of the lane's operands of L
    double w[kPairs] = {};  // for the columns of its operands of U
  };

  __device__ void add_to_border(const Tail& tail, const BorderSums& sums) const {
    const int group = Tail::c() / 4;
    const bool leads = threadIdx.x % kPanelPivots == 0;
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
      const double sum = sum_over_lanes(sums.y[a], kPanelPivots);
      if (!leads || group > 1 || tail.row(a) < 0) continue;
      symbolic::BorderEntry& entry = tail_border(tail.row(a));
      (group == 0 ? entry.y : entry.plain_y) += sum;
    }
    const int operand = threadIdx.x % kWarp / kPanelPivots;  // see TableWriter::panel_columns()
#pragma unroll
    for (int p = 0; p < kPairs; ++p) {
      const double sum = sum_over_lanes(sums.w[p], kPanelPivots);
      const int b = 2 * p + operand % 2,
                column = b * Edge + 4 * group + operand / 2 - tail.padding();
      if (leads && Tail::r() < 8 && b < Tile && column >= 0) tail_border(column).w += sum;
    }
  }
};

}  // namespace sungpu::cuda

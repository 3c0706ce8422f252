// Eliminates a dense square matrix that a team of GPU threads (lanes) holds in its registers.
//
// The team has Edge x Edge lanes. Lane (r, c) holds a *tile* of Tile x Tile entries: entry (a, b)
// of the tile is entry (r + a Edge, c + b Edge) of the square. This cyclic distribution keeps all
// lanes busy up to the last pivot. Because the tile is square, each pivot makes a lane fetch only
// 2 Tile values from other lanes for its Tile^2 updates. If each lane held one row instead, it
// would fetch one value for each update.
#pragma once

#include "core/cuda/launch.cuh"
#include "core/portability.hpp"
#include "factors/cuda/reciprocal.cuh"
#include "factors/cuda/short_double.cuh"

namespace sungpu::cuda {

// Maps a lane's number to its row and column in a team of `edge` x `edge` lanes. If `edge` is 8 or
// more, a warp covers 8 rows by 4 columns, which is how a tensor core distributes its result.
struct LaneGrid {
  __host__ __device__ constexpr int row(int lane) const {
    return edge < 8 ? lane % edge : lane / 4 % edge;
  }
  __host__ __device__ constexpr int column(int lane) const {
    return edge < 8 ? lane / edge : lane % 4 + lane / (4 * edge) * 4;
  }

  int edge;
};

// Returns how many doubles of shared memory a team of more than one warp needs to send a pivot's
// column and row, and its y and w (see factors/factor_check.hpp), to all of its warps.
__host__ __device__ constexpr int exchange_values(int edge, int tile) {
  return 2 * ((edge > 8 ? 2 : 1) * ceil_div(tile, 2) * 2 * edge + 4);
}

// One lane's Tile x Tile entries of the square. A square of fewer than Edge * Tile rows is padded
// with leading rows and columns. If Symmetric is true, the tile's entries above its diagonal are
// never touched, and so take no registers. A team of more than one warp must be a whole thread
// block, because it synchronises with __syncthreads().
template <int Edge, int Tile, bool Symmetric = false>
class LaneTile {
 public:
  static constexpr int kLanes = Edge * Edge;

  __device__ explicit LaneTile(int n) : padding_(Edge * Tile - n) {}

  __device__ static int lane() { return threadIdx.x % kLanes; }
  __device__ static int r() { return LaneGrid{Edge}.row(lane()); }
  __device__ static int c() { return LaneGrid{Edge}.column(lane()); }
  __device__ static constexpr int columns_in(int a) { return Symmetric ? a + 1 : Tile; }

  __device__ int padding() const { return padding_; }

  // Return the row or column of the unpadded square to which row or column t of the tile belongs.
  // The result is negative in the padding.
  __device__ int row(int t) const { return t * Edge + r() - padding_; }
  __device__ int column(int t) const { return t * Edge + c() - padding_; }

  // Overwrites the square with its factors D, L and U, unscaled, and updates `border_column` and
  // `border_row` with each pivot. A team of more than one warp needs exchange_values() doubles of
  // shared memory at `exchange`, aligned to 16 bytes.
  __device__ void eliminate(double* exchange) {
    static_assert(2 * sizeof(Exchange) == sizeof(double) * exchange_values(Edge, Tile));
    auto* copies = reinterpret_cast<Exchange*>(exchange);
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
#pragma unroll 2
      for (int q = max(0, padding_ - t * Edge); q < Edge; ++q) subtract(t, q, copies[q % 2]);
    }
  }

  double entry[Tile][Tile];

  // The y of the lane's rows and the w of its columns, as factors/factor_check.hpp defines them.
  // All lanes in one row of the team would hold the same y. The lanes in odd columns of the team
  // therefore hold the plain y (the y for unscaled unknowns) instead.
  double border_column[Tile], border_row[Tile];

  __device__ static bool has_plain_y() { return c() % 2 == 1; }

 private:
  // A pivot's column or row. The values are stored in pairs, so that one load fetches two.
  struct PivotVector {
    __device__ double& operator()(int tile, int lane) { return pairs[tile / 2][lane][tile % 2]; }

    alignas(16) double pairs[(Tile + 1) / 2][Edge][2];
  };

  // The values that pass between warps for one pivot. Successive pivots alternate between two
  // copies. A warp can then write the next pivot's values while other warps still read the current
  // pivot's, so one barrier for each pivot is enough.
  struct Exchange {
    // The pivot's column, and also its row if a row of lanes spans several warps.
    PivotVector vectors[Edge > 8 ? 2 : 1];
    double2 border[2];  // (y, w), and then (plain y, w)
  };

  // Makes the row of pivot t Edge + q available to all lanes. Returns a function row(b), which
  // gives entry (t, b) of the tile of lane (q, c). If the values pass between warps, row() may be
  // called only after share_column(), which contains the necessary barrier.
  __device__ auto share_row(int t, int q, Exchange& exchange) const {
    if constexpr (Edge < 8) {
      return [=](int b) { return __shfl_sync(kWholeWarp, entry[t][b], q, Edge); };
    } else if constexpr (Edge == 8) {
      return [=](int b) { return __shfl_sync(kWholeWarp, entry[t][b], 4 * q + lane() % 4); };
    } else {
      PivotVector& copy = exchange.vectors[1];
      if (r() == q) {
#pragma unroll
        for (int b = t; b < Tile; ++b) copy(b, c()) = entry[t][b];
      }
      return [&copy](int b) { return copy(b, c()); };
    }
  }

  // Returns a function border(), which gives the y and the w of pivot t Edge + q; see
  // factors/factor_check.hpp. If the values pass between warps, border() may be called only after
  // share_column(), which contains the necessary barrier.
  __device__ auto share_border(int t, int q, Exchange& exchange) const {
    if constexpr (kLanes <= kWarp) {
      return [=] {
        return double2{ShortDouble(border_column[t]).value_in_lane(c() * Edge + q, kLanes),
                       ShortDouble(border_row[t]).value_in_lane(q * Edge + q, kLanes)};
      };
    } else {
      if (r() == q && c() < 2) exchange.border[c()].x = border_column[t];
      if (c() == q && r() < 2) exchange.border[r()].y = border_row[t];
      return [&exchange] { return exchange.border[has_plain_y()]; };
    }
  }

  // Makes the column of pivot t Edge + q available to all lanes. Returns a function column(a, i),
  // which gives entry (a, t) of the tile of lane (i, q).
  __device__ auto share_column(int t, int q, Exchange& exchange) const {
    if constexpr (kLanes <= kWarp) {
      return
          [=](int a, int i) { return __shfl_sync(kWholeWarp, entry[a][t], q * Edge + i, kLanes); };
    } else {
      PivotVector& copy = exchange.vectors[0];
      if (c() == q) {
#pragma unroll
        for (int a = t; a < Tile; ++a) copy(a, r()) = entry[a][t];
      }
      __syncthreads();
      return [&copy](int a, int i) { return copy(a, i); };
    }
  }

  // Applies the rank-one update of pivot t Edge + q. Row t of a tile is already final in the lanes
  // with r() <= q, and column t is final in the lanes with c() <= q. Those entries get a multiplier
  // of zero, so that they stay unchanged.
  __device__ void subtract(int t, int q, Exchange& exchange) {
    // If the pivot's row is passed by shuffles, it is fetched first, so that the shuffles overlap
    // the wait at the barrier in share_column().
    constexpr bool kRowByShuffle = !Symmetric && Edge <= 8;
    double u[Tile];
    const auto pivot_row = share_row(t, q, exchange);
    if constexpr (kRowByShuffle) {
#pragma unroll
      for (int b = t; b < Tile; ++b) u[b] = pivot_row(b);
    }
    const auto pivot_border = share_border(t, q, exchange);
    const auto pivot_column = share_column(t, q, exchange);
    const double inverse = reciprocal(pivot_column(t, q));
#pragma unroll
    for (int b = t; b < Tile; ++b) {
      u[b] = (kRowByShuffle ? u[b] : Symmetric ? pivot_column(b, c()) : pivot_row(b)) * inverse;
    }
    if (c() <= q) u[t] = 0;
    const auto [y, w] = pivot_border();
    const double scaled_y = y * fabs(inverse);
#pragma unroll
    for (int a = t; a < Tile; ++a) {
      double l = pivot_column(a, r());
      if (a == t && r() <= q) l = 0;
#pragma unroll
      for (int b = t; b < columns_in(a); ++b) entry[a][b] -= l * u[b];
      border_column[a] += fabs(l) * scaled_y;
      border_row[a] += fabs(u[a]) * w;
    }
  }

  int padding_;
};

}  // namespace sungpu::cuda

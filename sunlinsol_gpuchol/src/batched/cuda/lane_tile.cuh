// Dense elimination in registers.
//
// Side x Side lanes own a square. Lane (r, c) holds the entries (r + a Side, c + b Side), a, b <
// Tile. Being cyclic, that keeps all lanes busy to the last pivot. Being square, it has a lane
// receive 2 Tile values for Tile^2 updates; a lane per row receives one each.
#pragma once

#include "core/cuda/launch.cuh"
#include "core/portability.hpp"
#include "factors/cuda/reciprocal.cuh"
#include "factors/cuda/short_double.cuh"

namespace sungpu::cuda {

// Where the lanes stand. From a side of 8 on, a warp covers 8 rows by 4 columns, as it does in the
// result of a tensor core.
struct LaneGrid {
  __host__ __device__ constexpr int row(int lane) const {
    return side < 8 ? lane % side : lane / 4 % side;
  }
  __host__ __device__ constexpr int column(int lane) const {
    return side < 8 ? lane / side : lane % 4 + lane / (4 * side) * 4;
  }

  int side;
};

// The doubles of shared memory through which more than a warp of lanes pass on a pivot's column,
// its row and its border.
__host__ __device__ constexpr int exchange_values(int side, int tile) {
  return 2 * ((side > 8 ? 2 : 1) * ceil_div(tile, 2) * 2 * side + 4);
}

// One lane's share. A smaller square is padded in front. If Symmetric, the tiles above the diagonal
// are never touched, and so take no registers. More than a warp of lanes must be a thread block.
template <int Side, int Tile, bool Symmetric = false>
class LaneTile {
 public:
  static constexpr int kLanes = Side * Side;

  __device__ explicit LaneTile(int n) : padding_(Side * Tile - n) {}

  __device__ static int lane() { return threadIdx.x % kLanes; }
  __device__ static int r() { return LaneGrid{Side}.row(lane()); }
  __device__ static int c() { return LaneGrid{Side}.column(lane()); }
  __device__ static constexpr int columns_in(int a) { return Symmetric ? a + 1 : Tile; }

  __device__ int padding() const { return padding_; }

  // Of tile t, within the square without its padding; negative in the padding.
  __device__ int row(int t) const { return t * Side + r() - padding_; }
  __device__ int column(int t) const { return t * Side + c() - padding_; }

  // Leaves D, L and U, unscaled, and completes the border. More than a warp of lanes need
  // exchange_values() doubles at `exchange`, aligned to 16 bytes.
  __device__ void eliminate(double* exchange) {
    static_assert(2 * sizeof(Exchange) == sizeof(double) * exchange_values(Side, Tile));
    auto* copies = reinterpret_cast<Exchange*>(exchange);
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
#pragma unroll 2
      for (int q = max(0, padding_ - t * Side); q < Side; ++q) subtract(t, q, copies[q % 2]);
    }
  }

  double entry[Tile][Tile];

  // The y of the lane's rows and the w of its columns, as factors/factor_check.hpp defines them.
  // All lanes of a row would hold the same y, so those in odd columns hold the plain y instead.
  double border_column[Tile], border_row[Tile];

  __device__ static bool has_plain_y() { return c() % 2 == 1; }

 private:
  // A pivot's column or row, in pairs for wide loads.
  struct Line {
    __device__ double& operator()(int tile, int lane) { return pairs[tile / 2][lane][tile % 2]; }

    alignas(16) double pairs[(Tile + 1) / 2][Side][2];
  };

  // What one pivot passes between warps. Two copies alternate, so that one barrier a pivot is
  // enough.
  struct Exchange {
    Line lines[Side > 8 ? 2 : 1];  // the column, and the row unless it stays within each warp
    double2 border[2];             // y and w; the plain y and w
  };

  // Returns row(b): what lane (q, c) holds in tile (t, b). If it has to pass between warps, it is
  // ready after share_column().
  __device__ auto share_row(int t, int q, Exchange& exchange) const {
    if constexpr (Side < 8) {
      return [=](int b) { return __shfl_sync(kWholeWarp, entry[t][b], q, Side); };
    } else if constexpr (Side == 8) {
      return [=](int b) { return __shfl_sync(kWholeWarp, entry[t][b], 4 * q + lane() % 4); };
    } else {
      Line& copy = exchange.lines[1];
      if (r() == q) {
#pragma unroll
        for (int b = t; b < Tile; ++b) copy(b, c()) = entry[t][b];
      }
      return [&copy](int b) { return copy(b, c()); };
    }
  }

  // Returns border(): the y and the w of the pivot that lane (q, q) holds in tile (t, t). If they
  // have to pass between warps, they are ready after share_column().
  __device__ auto share_border(int t, int q, Exchange& exchange) const {
    if constexpr (kLanes <= kWarp) {
      return [=] {
        return double2{ShortDouble(border_column[t]).value_in_lane(c() * Side + q, kLanes),
                       ShortDouble(border_row[t]).value_in_lane(q * Side + q, kLanes)};
      };
    } else {
      if (r() == q && c() < 2) exchange.border[c()].x = border_column[t];
      if (c() == q && r() < 2) exchange.border[r()].y = border_row[t];
      return [&exchange] { return exchange.border[has_plain_y()]; };
    }
  }

  // Returns column(a, i): what lane (i, q) holds in tile (a, t).
  __device__ auto share_column(int t, int q, Exchange& exchange) const {
    if constexpr (kLanes <= kWarp) {
      return
          [=](int a, int i) { return __shfl_sync(kWholeWarp, entry[a][t], q * Side + i, kLanes); };
    } else {
      Line& copy = exchange.lines[0];
      if (c() == q) {
#pragma unroll
        for (int a = t; a < Tile; ++a) copy(a, r()) = entry[a][t];
      }
      __syncthreads();
      return [&copy](int a, int i) { return copy(a, i); };
    }
  }

  // The rank-one update by pivot t Side + q. In tile t, rows and columns up to q are final, and get
  // a factor of zero.
  __device__ void subtract(int t, int q, Exchange& exchange) {
    constexpr bool kRowByShuffle = !Symmetric && Side <= 8;  // so it can overlap the barrier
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

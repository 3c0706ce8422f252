// Computes the measures of factors/factor_check.hpp for a block that a LaneTile holds in registers.
//
// Each measure needs the product of the block's absolute values with a vector. Each lane computes
// the partial sums of its own entries and writes these *parts* to shared memory. One lane then adds
// up the parts of each row.
//
// Lanes:   a thread block has Groups groups of Edge x Edge lanes, each with a block of its own.
// Memory:  the parts reuse the workspace through which the values and the factors are staged.
// Padding: the padding's entries are zero, and its rows and columns get a size of 1.
#pragma once

#include "batched/cuda/lane_tile.cuh"
#include "factors/cuda/measures.cuh"
#include "factors/cuda/short_double.cuh"
#include "factors/factor_check.hpp"

namespace sungpu::cuda {

template <int Edge, int Tile, bool Symmetric, int Groups>
class TileCheck {
 public:
  using Square = LaneTile<Edge, Tile, Symmetric>;

  // kGroupPitch is the distance from one group's rows to the next group's, and kLanePitch is the
  // distance from one lane's parts to the next lane's. They are chosen so that the 16 lanes that
  // shared memory serves together use 16 different banks.
  static constexpr int kGroupPitch = Edge * Tile | (Edge < 4 ? Edge * Edge : 0);
  static constexpr int kPositions = Groups * kGroupPitch;
  static constexpr int kLanePitch = ceil_div(kPositions, 16) * 16 + (Edge < 4 ? Edge : 4);
  static constexpr int kWorkValues = (Edge < 2 ? 2 : Edge) * kLanePitch;

  __device__ TileCheck(Square& square, double* work)
      : square_(square), parts_(reinterpret_cast<ShortPair*>(work)) {}

  // Measures the block before the elimination, and initialises the square's border. The workspace
  // must not be in use.
  __device__ void measure_block(bool cholesky) {
    measure_columns(cholesky);
    double2 sums[Tile] = {};
    add_products<Part::whole>(sums, [&](int k) { return double2{vectors().c[k].value(), 1}; });
    finish_rows(sums, [&](int i, int position, double2 h) {
      if (i < 0) h = {1, 1};
      measures_.note_size(h.x);
      vectors().h[position] = ShortPair(h);
    });
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      if (r() == c()) vectors().diagonal[position_of(t, r())] = ShortDouble(square_.entry[t][t]);
      const double2 h = vectors().h[position_of(t, r())].value();
      square_.border_column[t] = Square::has_plain_y() ? h.y : h.x;
      square_.border_row[t] = vectors().s[position_of(t, c())].value();
    }
  }

  // Returns the block's status after the elimination. The workspace is free again after the next
  // barrier.
  template <class Judge>
  __device__ int judge_factors(FactorCheck check, const Judge& judge) {
    const Measures bounds = measure_border(check);
    return cuda::judge_factors<Square::kLanes>(
        measures_, bounds, [&] { measure_growth(); }, judge);
  }

 private:
  // Selects the entries of a product. Both triangles include the diagonal.
  enum class Part { whole, lower, upper };

  struct Vectors {
    ShortDouble s[kPositions], c[kPositions];
    ShortDouble diagonal[kPositions];  // first the block's diagonal, and later 1 / |d|
    ShortPair h[kPositions];           // each row's size h, and its plain size
    ShortPair upper[kPositions];       // |D^-1| |D + U| times c, and times e
  };

  __device__ static Vectors& vectors() {
    __shared__ Vectors shared;
    return shared;
  }

  __device__ static int r() { return Square::r(); }
  __device__ static int c() { return Square::c(); }

  // Returns the position in the shared vectors of row or column  tile Edge + k  of this group's
  // square.
  __device__ static int position_of(int tile, int k) {
    return threadIdx.x / Square::kLanes * kGroupPitch + tile * Edge + k;
  }

  __device__ static void sync_group() { Square::kLanes > kWarp ? __syncthreads() : __syncwarp(); }

  // For each row or column i, one lane calls visit(i, position of i). In the padding, i is
  // negative.
  template <class Visit>
  __device__ void for_each_row(const Visit& visit) const {
    sync_group();
#pragma unroll
    for (int first = 0; first < Edge * Tile; first += Square::kLanes) {
      const int k = first + Square::lane();
      if (k >= Edge * Tile) break;
      visit(k - square_.padding(), position_of(0, k));
    }
    sync_group();
  }

  // Measures the pivots and the condition, and returns the border's bounds on the growth.
  __device__ Measures measure_border(FactorCheck check) {
    // The four numbers of a row are stored in the memory of its first two parts.
    enum { kY, kPlainY, kW, kPivot };
    const auto posted = [&](int number, int position) -> ShortDouble& {
      return reinterpret_cast<ShortDouble*>(parts_ + number / 2 * kLanePitch +
                                            position)[number % 2];
    };
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      const int position = position_of(t, r());
      if (c() <= kPlainY) posted(c() % 2, position) = ShortDouble(square_.border_column[t]);
      if (r() == c()) posted(kW, position) = ShortDouble(square_.border_row[t]);
      if (r() == c()) posted(kPivot, position) = ShortDouble(square_.entry[t][t]);
    }

    Measures bounds;
    for_each_row([&](int i, int position) {
      if (i < 0) return;
      const double inverse = reciprocal(posted(kPivot, position).value());
      ShortDouble& diagonal = vectors().diagonal[position];
      if (Symmetric && check.cholesky) measures_.note_sign(i, inverse);
      measures_.note_pivot(inverse, diagonal.value(), check.fill_may_pivot);
      diagonal = ShortDouble(fabs(inverse));

      // A team of one lane does not compute the plain y, so it has no bound on the plain growth.
      const double y = posted(kY, position).value();
      const double plain_y = Edge > 1 ? posted(kPlainY, position).value() : HUGE_VAL;
      const double term = y * fabs(inverse) * posted(kW, position).value();
      const double2 h = vectors().h[position].value();
      measures_.condition += Measures::kept(term);
      bounds.bound_growth(y * reciprocal(h.x), plain_y * reciprocal(h.y), term);
    });
    return bounds;
  }

  __device__ void measure_growth() {
    double2 sums[Tile] = {};
    add_products<Part::upper>(sums, [&](int k) { return double2{vectors().c[k].value(), 1}; });
    finish_rows(sums, [&](int i, int position, double2 sum) {
      const double inverse = i >= 0 ? vectors().diagonal[position].value() : 0;
      vectors().upper[position] = ShortPair({sum.x * inverse, sum.y * inverse});
    });

#pragma unroll
    for (int t = 0; t < Tile; ++t) sums[t] = {};
    add_products<Part::lower>(sums, [&](int k) { return vectors().upper[k].value(); });
    finish_rows(sums, [&](int i, int position, double2 g) {
      const double2 h = vectors().h[position].value();
      if (i >= 0) measures_.note_growth(g.x * reciprocal(h.x), g.y * reciprocal(h.y));
    });
  }

  // Adds this lane's parts of a product to `sums`, one for each of the lane's rows. A symmetric
  // square holds only its lower triangle, so the sums along the rows of its upper triangle are
  // formed along columns, and then transposed.
  template <Part Which, class Weight>
  __device__ void add_products(double2 (&sums)[Tile], const Weight& weight_at) const {
    const auto add = [](double2& sum, double entry, double2 weight) {
      sum = {fma(fabs(entry), weight.x, sum.x), fma(fabs(entry), weight.y, sum.y)};
    };
    if constexpr (Symmetric && Which != Part::lower) {
#pragma unroll
      for (int a = 0; a < Tile; ++a) {
        const double2 weight = weight_at(position_of(a, r()));
#pragma unroll
        for (int b = 0; b <= a; ++b) {
          const bool counts = a > b || (Which == Part::upper ? r() >= c() : r() > c());
          if (counts) add(sums[b], square_.entry[a][b], weight);
        }
      }
      transpose(sums);
    }
    constexpr int kColumns = Symmetric && Which == Part::upper ? 0 : Tile;
#pragma unroll
    for (int b = 0; b < kColumns; ++b) {
      const double2 weight = weight_at(position_of(b, c()));
#pragma unroll
      for (int a = 0; a < Tile; ++a) {
        const bool lower = a > b || (a == b && r() >= c());
        const bool upper = a < b || (a == b && r() <= c());
        const bool counts =
            Symmetric || Which == Part::lower ? lower : Which == Part::whole || upper;
        if (counts) add(sums[a], square_.entry[a][b], weight);
      }
    }
  }

  // These functions write this lane's part of each of its rows, or of each of its columns, to
  // shared memory.
  __device__ void post_rows(const double2 (&sums)[Tile]) const { post(sums, r(), c()); }
  __device__ void post_columns(const double2 (&sums)[Tile]) const { post(sums, c(), r()); }

  __device__ void post(const double2 (&sums)[Tile], int k, int part) const {
#pragma unroll
    for (int t = 0; t < Tile; ++t)
      parts_[part * kLanePitch + position_of(t, k)] = ShortPair(sums[t]);
  }

  // Gives lane (r, c) the sums of lane (c, r).
  __device__ void transpose(double2 (&sums)[Tile]) const {
    post_columns(sums);
    sync_group();
#pragma unroll
    for (int t = 0; t < Tile; ++t) sums[t] = parts_[c() * kLanePitch + position_of(t, r())].value();
  }

  // For each row or column i, one lane calls finish(i, position of i, sum of its parts).
  template <class Finish>
  __device__ void add_parts(const Finish& finish) const {
    for_each_row([&](int i, int position) {
      double2 sum = parts_[position].value();
#pragma unroll
      for (int lane = 1; lane < Edge; ++lane) {
        const double2 part = parts_[lane * kLanePitch + position].value();
        sum = {sum.x + part.x, sum.y + part.y};
      }
      finish(i, position, sum);
    });
  }

  template <class Finish>
  __device__ void finish_rows(const double2 (&sums)[Tile], const Finish& finish) const {
    post_rows(sums);
    add_parts(finish);
  }

  __device__ void measure_columns(bool cholesky) {
    double2 sums[Tile] = {};
    if constexpr (!Symmetric) {
#pragma unroll
      for (int b = 0; b < Tile; ++b) {
        sums[b].x = fabs(square_.entry[0][b]);
#pragma unroll
        for (int a = 1; a < Tile; ++a) sums[b].x += fabs(square_.entry[a][b]);
      }
    } else if (cholesky) {
#pragma unroll
      for (int t = 0; t < Tile; ++t) sums[t].x = r() == c() ? fabs(square_.entry[t][t]) : 0;
    } else {
      add_products<Part::whole>(sums, [](int) { return double2{1, 1}; });
    }
    Symmetric ? post_rows(sums) : post_columns(sums);
    add_parts([&](int j, int position, double2 sum) {
      const double s = j < 0 ? 1 : Symmetric && cholesky ? sqrt(sum.x) : sum.x;
      measures_.note_size(s);
      vectors().s[position] = ShortDouble(s);
      vectors().c[position] = ShortDouble(reciprocal(s));
    });
  }

  Square& square_;
  ShortPair* parts_;
  Measures measures_;  // what this lane has measured
};

}  // namespace sungpu::cuda

// Computes the measures of factors/factor_check.hpp for a block that a LaneTile holds in registers.
//
// Each measure needs the product of the block's absolute values with a vector. Each lane computes
// the partial sums of its own entries and writes these *parts* to shared memory. One lane then adds
// up the parts of each row.
//
// Lanes:   a thread block has Groups groups of Edge x Edge lanes, each with a block of its own.
// Memory:  the parts reuse the workspace through which the values and the factors are staged.
// Padding: a block is padded to Edge * Tile rows and columns with zeros. The size of a padding row
//          or column is set to 1, so that it passes the check.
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

  // Measures the block before the elimination, and initialises the square's `border_column` and
  // `border_row`. The function overwrites the shared memory that was passed to the constructor as
  // `work`, so no thread may still be reading that memory.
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

  // Returns the block's status. It must be called after the elimination. The caller needs a barrier
  // before it reuses the shared memory that it passed as `work`.
  template <class Judge>
  __device__ int judge_factors(FactorCheck check, const Judge& judge) {
    const Measures bounds = measure_border(check);
    return cuda::judge_factors<Square::kLanes>(
        measures_, bounds, [&] { measure_growth(); }, judge);
  }

 private:
  // Selects which entries of the block take part in a product with a vector. `lower` and `upper`
  // both include the diagonal.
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

  // Returns the index, in the arrays of Vectors, of row or column  tile * Edge + k  of the block
  // that this thread works on.
  __device__ static int position_of(int tile, int k) {
    return threadIdx.x / Square::kLanes * kGroupPitch + tile * Edge + k;
  }

  __device__ static void sync_group() { Square::kLanes > kWarp ? __syncthreads() : __syncwarp(); }

  // For each row or column i of the block, one lane calls visit(i, index of i in the arrays of
  // Vectors). The padding is visited too, with a negative i.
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

  // Adds the pivots and the condition to `measures_`. Returns the upper bounds on the growth that
  // follow from y; see factors/factor_check.hpp.
  __device__ Measures measure_border(FactorCheck check) {
    // Each row's y, plain y, w and pivot are passed through shared memory. They reuse the elements
    // of `parts_` that otherwise hold the row's first two partial sums.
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

      // The plain y is held by lanes in odd columns. A team of one lane has no such column, so its
      // bound on the plain growth is infinite.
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

  // Multiplies the absolute values of this lane's entries by two vectors, whose elements
  // weight_at() returns as a pair. The results are added to `sums`, which has one element for each
  // of the lane's rows. A symmetric square stores only its lower triangle. The row sums of its
  // upper triangle are therefore computed as column sums of the lower triangle, and then
  // transposed.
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

  // These functions write this lane's partial sums to shared memory: post_rows() one for each of
  // the lane's rows, and post_columns() one for each of its columns.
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

  // For each row or column i, one lane adds up the partial sums that post() wrote, and calls
  // finish(i, index of i in the arrays of Vectors, total).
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

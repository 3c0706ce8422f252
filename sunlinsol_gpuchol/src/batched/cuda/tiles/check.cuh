// The measures of factors/factor_check.hpp, for a block that a LaneTile holds in registers.
//
// Each measure needs products of the block's sizes with a vector. A lane forms the part that its
// own entries give, the parts meet in shared memory, and one lane finishes each row.
//
// Lanes:   a thread block has Groups groups of Side x Side lanes, each with a block of its own.
// Memory:  the parts use the work space through which values and factors are staged.
// Padding: its entries are zero, and its rows and columns get a size of 1.
#pragma once

#include "batched/cuda/lane_tile.cuh"
#include "factors/cuda/measures.cuh"
#include "factors/cuda/short_double.cuh"
#include "factors/factor_check.hpp"

namespace sungpu::cuda {

template <int Side, int Tile, bool Symmetric, int Groups>
class TileCheck {
 public:
  using Square = LaneTile<Side, Tile, Symmetric>;

  // The distances from one group's rows to the next group's, and from one lane's parts to the next
  // lane's. With these, the 16 lanes that shared memory serves together use 16 different banks.
  static constexpr int kGroupPitch = Side * Tile | (Side < 4 ? Side * Side : 0);
  static constexpr int kPlaces = Groups * kGroupPitch;
  static constexpr int kLanePitch = ceil_div(kPlaces, 16) * 16 + (Side < 4 ? Side : 4);
  static constexpr int kWorkValues = (Side < 2 ? 2 : Side) * kLanePitch;

  __device__ TileCheck(Square& square, double* work)
      : square_(square), parts_(reinterpret_cast<ShortPair*>(work)) {}

  // Before the elimination. It starts the square's border. The work space must be free.
  __device__ void measure_block(bool cholesky) {
    measure_columns(cholesky);
    double2 sums[Tile] = {};
    add_products<Part::whole>(sums, [&](int k) { return double2{vectors().c[k].value(), 1}; });
    finish_rows(sums, [&](int i, int place, double2 h) {
      if (i < 0) h = {1, 1};
      measures_.note_size(h.x);
      vectors().h[place] = ShortPair(h);
    });
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      if (r() == c()) vectors().diagonal[place_of(t, r())] = ShortDouble(square_.entry[t][t]);
      const double2 h = vectors().h[place_of(t, r())].value();
      square_.border_column[t] = Square::has_plain_y() ? h.y : h.x;
      square_.border_row[t] = vectors().s[place_of(t, c())].value();
    }
  }

  // After the elimination. The work space is free again after the next barrier.
  template <class Judge>
  __device__ int judge_factors(FactorCheck check, const Judge& judge) {
    const Measures bounds = measure_border(check);
    return cuda::judge_factors<Square::kLanes>(
        measures_, bounds, [&] { measure_growth(); }, judge);
  }

 private:
  // Each triangle includes the diagonal.
  enum class Part { whole, lower, upper };

  struct Vectors {
    ShortDouble s[kPlaces], c[kPlaces];
    ShortDouble diagonal[kPlaces];  // of the block, and then 1 / |d|
    ShortPair h[kPlaces];           // scaled, and plain
    ShortPair upper[kPlaces];       // |D^-1| |D + U| times c, and times e
  };

  __device__ static Vectors& vectors() {
    __shared__ Vectors shared;
    return shared;
  }

  __device__ static int r() { return Square::r(); }
  __device__ static int c() { return Square::c(); }

  // Where the vectors hold row or column  tile Side + k  of this group's square.
  __device__ static int place_of(int tile, int k) {
    return threadIdx.x / Square::kLanes * kGroupPitch + tile * Side + k;
  }

  __device__ static void sync_group() { Square::kLanes > kWarp ? __syncthreads() : __syncwarp(); }

  // One lane calls visit(i, its place) for each row or column i. It is negative in the padding.
  template <class Visit>
  __device__ void for_each_row(const Visit& visit) const {
    sync_group();
#pragma unroll
    for (int first = 0; first < Side * Tile; first += Square::kLanes) {
      const int k = first + Square::lane();
      if (k >= Side * Tile) break;
      visit(k - square_.padding(), place_of(0, k));
    }
    sync_group();
  }

  // Measures the pivots and the condition, and returns the border's bounds on the growth.
  __device__ Measures measure_border(FactorCheck check) {
    // A row's four numbers take the places of its first two parts.
    enum { kY, kPlainY, kW, kPivot };
    const auto posted = [&](int number, int place) -> ShortDouble& {
      return reinterpret_cast<ShortDouble*>(parts_ + number / 2 * kLanePitch + place)[number % 2];
    };
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      const int place = place_of(t, r());
      if (c() <= kPlainY) posted(c() % 2, place) = ShortDouble(square_.border_column[t]);
      if (r() == c()) posted(kW, place) = ShortDouble(square_.border_row[t]);
      if (r() == c()) posted(kPivot, place) = ShortDouble(square_.entry[t][t]);
    }

    Measures bounds;
    for_each_row([&](int i, int place) {
      if (i < 0) return;
      const double inverse = reciprocal(posted(kPivot, place).value());
      ShortDouble& diagonal = vectors().diagonal[place];
      if (Symmetric && check.cholesky) measures_.note_sign(i, inverse);
      measures_.note_pivot(inverse, diagonal.value(), check.fill_may_pivot);
      diagonal = ShortDouble(fabs(inverse));

      // A single lane has no plain y.
      const double y = posted(kY, place).value();
      const double plain_y = Side > 1 ? posted(kPlainY, place).value() : HUGE_VAL;
      const double term = y * fabs(inverse) * posted(kW, place).value();
      const double2 h = vectors().h[place].value();
      measures_.condition += Measures::kept(term);
      bounds.bound_growth(y * reciprocal(h.x), plain_y * reciprocal(h.y), term);
    });
    return bounds;
  }

  __device__ void measure_growth() {
    double2 sums[Tile] = {};
    add_products<Part::upper>(sums, [&](int k) { return double2{vectors().c[k].value(), 1}; });
    finish_rows(sums, [&](int i, int place, double2 sum) {
      const double inverse = i >= 0 ? vectors().diagonal[place].value() : 0;
      vectors().upper[place] = ShortPair({sum.x * inverse, sum.y * inverse});
    });

#pragma unroll
    for (int t = 0; t < Tile; ++t) sums[t] = {};
    add_products<Part::lower>(sums, [&](int k) { return vectors().upper[k].value(); });
    finish_rows(sums, [&](int i, int place, double2 g) {
      const double2 h = vectors().h[place].value();
      if (i >= 0) measures_.note_growth(g.x * reciprocal(h.x), g.y * reciprocal(h.y));
    });
  }

  // A sum for each of the lane's rows, and for each of its columns. A symmetric square holds only
  // its lower triangle, so the sums along its upper one come from the columns.
  template <Part Which, class Weight>
  __device__ void add_products(double2 (&sums)[Tile], const Weight& weight_at) const {
    const auto add = [](double2& sum, double entry, double2 weight) {
      sum = {fma(fabs(entry), weight.x, sum.x), fma(fabs(entry), weight.y, sum.y)};
    };
    if constexpr (Symmetric && Which != Part::lower) {
#pragma unroll
      for (int a = 0; a < Tile; ++a) {
        const double2 weight = weight_at(place_of(a, r()));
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
      const double2 weight = weight_at(place_of(b, c()));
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

  // Leaves this lane's part of each of its rows, or of each of its columns, in shared memory.
  __device__ void post_rows(const double2 (&sums)[Tile]) const { post(sums, r(), c()); }
  __device__ void post_columns(const double2 (&sums)[Tile]) const { post(sums, c(), r()); }

  __device__ void post(const double2 (&sums)[Tile], int k, int part) const {
#pragma unroll
    for (int t = 0; t < Tile; ++t) parts_[part * kLanePitch + place_of(t, k)] = ShortPair(sums[t]);
  }

  // Gives each lane the sums of its mirror image.
  __device__ void transpose(double2 (&sums)[Tile]) const {
    post_columns(sums);
    sync_group();
#pragma unroll
    for (int t = 0; t < Tile; ++t) sums[t] = parts_[c() * kLanePitch + place_of(t, r())].value();
  }

  // One lane calls finish(i, its place, the sum of its parts) for each row or column i.
  template <class Finish>
  __device__ void add_parts(const Finish& finish) const {
    for_each_row([&](int i, int place) {
      double2 sum = parts_[place].value();
#pragma unroll
      for (int lane = 1; lane < Side; ++lane) {
        const double2 part = parts_[lane * kLanePitch + place].value();
        sum = {sum.x + part.x, sum.y + part.y};
      }
      finish(i, place, sum);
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
    add_parts([&](int j, int place, double2 sum) {
      const double s = j < 0 ? 1 : Symmetric && cholesky ? sqrt(sum.x) : sum.x;
      measures_.note_size(s);
      vectors().s[place] = ShortDouble(s);
      vectors().c[place] = ShortDouble(reciprocal(s));
    });
  }

  Square& square_;
  ShortPair* parts_;
  Measures measures_;  // this lane's
};

}  // namespace sungpu::cuda

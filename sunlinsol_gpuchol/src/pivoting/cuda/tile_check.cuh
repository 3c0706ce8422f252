// The measures of pivoting/factor_check.hpp, for a block that a LaneTile holds in registers.
//
// Each measure needs products of the block's sizes with a vector. A lane forms the part that its
// own entries give, the parts meet in shared memory, and one lane finishes each row.
//
// Lanes:   a thread block has Groups groups of Side x Side lanes, each with a block of its own.
// Memory:  the parts use the work space through which values and factors are staged.
// Padding: its entries are zero, and its rows and columns get a size of 1.
#pragma once

#include "cuda/lane_tile.cuh"
#include "pivoting/factor_check.hpp"

namespace sungpu::cuda {

template <int Side, int Tile, bool Symmetric, int Groups>
class TileCheck {
 public:
  using Square = LaneTile<Side, Tile, Symmetric>;

  // From the parts of one lane to those of the next. It is odd, to spread them over the banks.
  static constexpr int kPitch = Groups * Side * Tile | 1;
  static constexpr int kWorkValues = 2 * Side * kPitch;

  __device__ TileCheck(Square& square, double* work)
      : square_(square), parts_(reinterpret_cast<double2*>(work)) {}

  // Before the elimination. It starts the square's border. The work space must be free.
  __device__ void measure_block(bool cholesky) {
    measure_columns(cholesky);
    double2 sums[Tile] = {};
    add_products<Part::whole>(sums, [&](int k) { return double2{vectors().c[k], 1}; });
    finish_rows(sums, [&](int i, int place, double2 h) {
      if (i < 0) h = {1, 1};
      measures.note_size(h.x);
      vectors().h[place] = h;
    });
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      if (r() == c()) vectors().diagonal[place_of(t, r())] = square_.entry[t][t];
      square_.border_column[t] = vectors().h[place_of(t, r())].x;
      square_.border_row[t] = vectors().pair[place_of(t, c())].x;
    }
  }

  // After the elimination. It leaves the inverses of the pivots in their place. The work space is
  // free again after the next barrier.
  __device__ void measure_factors(FactorCheck check) {
    double2 sums[Tile] = {};
    add_products<Part::upper>(sums, [&](int k) { return double2{vectors().c[k], 1}; });
    double inverse[Tile];
    if (r() == c()) {
#pragma unroll
      for (int t = 0; t < Tile; ++t) {
        inverse[t] = square_.row(t) >= 0 ? reciprocal(square_.entry[t][t]) : 1;
        vectors().pair[place_of(t, r())].x = fabs(inverse[t]);
        if (square_.row(t) < 0) continue;
        if (Symmetric && check.cholesky) measures.note_sign(square_.row(t), inverse[t]);
        measures.note_pivot(inverse[t], vectors().diagonal[place_of(t, r())], check.fill_may_pivot);
        measures.condition +=
            Measures::kept(square_.border_column[t] * fabs(inverse[t]) * square_.border_row[t]);
      }
    }
    finish_rows(sums, [&](int i, int place, double2 sum) {
      double2& pair = vectors().pair[place];
      pair = i >= 0 ? double2{sum.x * pair.x, sum.y * pair.x} : double2{};
    });

#pragma unroll
    for (int t = 0; t < Tile; ++t) sums[t] = {};
    add_products<Part::lower>(sums, [&](int k) { return vectors().pair[k]; });
    finish_rows(sums, [&](int i, int place, double2 g) {
      const double2 h = vectors().h[place];
      if (i >= 0) measures.note_growth(g.x * reciprocal(h.x), g.y * reciprocal(h.y));
    });
    if (r() != c()) return;
#pragma unroll
    for (int t = 0; t < Tile; ++t) square_.entry[t][t] = inverse[t];
  }

  Measures measures;  // this lane's

 private:
  static constexpr int kPlaces = Groups * Side * Tile;

  // Each triangle includes the diagonal.
  enum class Part { whole, lower, upper };

  // `pair` holds s, then 1 / |d|, and then |D^-1| |D + U| times c and times e.
  struct Vectors {
    double2 h[kPlaces], pair[kPlaces];
    double c[kPlaces], diagonal[kPlaces];
  };

  __device__ static Vectors& vectors() {
    __shared__ Vectors shared;
    return shared;
  }

  __device__ static int r() { return Square::r(); }
  __device__ static int c() { return Square::c(); }

  // Where the vectors hold row or column  tile Side + k  of this group's square.
  __device__ static int place_of(int tile, int k) {
    return (tile * Groups + threadIdx.x / Square::kLanes) * Side + k;
  }

  __device__ static void sync_group() { Square::kLanes > kWarp ? __syncthreads() : __syncwarp(); }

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

  // Gives each lane the sums of its mirror image.
  __device__ void transpose(double2 (&sums)[Tile]) const {
#pragma unroll
    for (int t = 0; t < Tile; ++t) parts_[r() * kPitch + place_of(t, c())] = sums[t];
    sync_group();
#pragma unroll
    for (int t = 0; t < Tile; ++t) sums[t] = parts_[c() * kPitch + place_of(t, r())];
  }

  // One lane calls finish(i, its place, the sum of its parts) for each row or column i. It is
  // negative in the padding.
  template <class Read, class Finish>
  __device__ void add_parts(const Read& part_at, const Finish& finish) const {
    sync_group();
#pragma unroll
    for (int first = 0; first < Side * Tile; first += Square::kLanes) {
      const int k = first + Square::lane();
      if (k >= Side * Tile) break;
      const int place = place_of(k / Side, k % Side);
      auto sum = part_at(place);
#pragma unroll
      for (int lane = 1; lane < Side; ++lane) accumulate(sum, part_at(lane * kPitch + place));
      finish(k - square_.padding(), place, sum);
    }
    sync_group();
  }

  __device__ static void accumulate(double& sum, double part) { sum += part; }
  __device__ static void accumulate(double2& sum, double2 part) {
    sum = {sum.x + part.x, sum.y + part.y};
  }

  template <class Finish>
  __device__ void finish_rows(const double2 (&sums)[Tile], const Finish& finish) const {
#pragma unroll
    for (int t = 0; t < Tile; ++t) parts_[c() * kPitch + place_of(t, r())] = sums[t];
    add_parts([&](int k) { return parts_[k]; }, finish);
  }

  __device__ void measure_columns(bool cholesky) {
    if constexpr (!Symmetric) {
#pragma unroll
      for (int b = 0; b < Tile; ++b) {
        double sum = fabs(square_.entry[0][b]);
#pragma unroll
        for (int a = 1; a < Tile; ++a) sum += fabs(square_.entry[a][b]);
        parts_[r() * kPitch + place_of(b, c())].x = sum;
      }
    } else if (cholesky) {
#pragma unroll
      for (int t = 0; t < Tile; ++t) {
        parts_[r() * kPitch + place_of(t, c())].x = r() == c() ? fabs(square_.entry[t][t]) : 0;
      }
    } else {
      double2 sums[Tile] = {};
      add_products<Part::whole>(sums, [](int) { return double2{1, 1}; });
#pragma unroll
      for (int t = 0; t < Tile; ++t) parts_[c() * kPitch + place_of(t, r())].x = sums[t].x;
    }
    add_parts([&](int k) { return parts_[k].x; },
              [&](int j, int place, double sum) {
                const double s = j < 0 ? 1 : Symmetric && cholesky ? sqrt(sum) : sum;
                measures.note_size(s);
                vectors().pair[place].x = s;
                vectors().c[place] = reciprocal(s);
              });
  }

  Square& square_;
  double2* parts_;
};

}  // namespace sungpu::cuda

// How repaired blocks lie in memory, and what a team does with one.
#pragma once

#include <cstdint>

#include "repair/dense_lu.hpp"
#include "repair/scaled_block.hpp"
#include "repair/sparse_lu.hpp"
#include "right_hand_sides.hpp"

namespace sungpu::repair {

// A block's reals are its scaled values, work vectors, and its factors. Its integers are its two
// sets of exponents, and those of its factors.
struct Record {
  std::int64_t first_real, first_integer;
  int block;
};

struct RepairedSet {
  int count;
  const Record* records;
  double* reals;
  int* integers;
};

SUNGPU_HOST_DEVICE constexpr std::int64_t reals_before_factors(int n, int entries) {
  return entries + std::int64_t{ScaledBlock<Solo>::kWorkVectors} * n;
}
SUNGPU_HOST_DEVICE constexpr std::int64_t integers_before_factors(int n) {
  return std::int64_t{2} * n;
}

// What a small block can use of faster memory.
SUNGPU_HOST_DEVICE constexpr int dense_room(int n) {
  return ScaledBlock<Solo>::kWorkVectors * n + dense_size(n);
}

template <class Team>
class RepairedBlock {
 public:
  SUNGPU_HOST_DEVICE RepairedBlock(const PatternView& pattern, double* reals, int* integers)
      : scaled{pattern, reals, integers, integers + pattern.n},
        work(reals + pattern.entries()),
        n_(pattern.n),
        factor_integers_(integers + integers_before_factors(n_)) {}

  SUNGPU_HOST_DEVICE RepairedBlock(const PatternView& pattern, const RepairedSet& set,
                                   const Record& record)
      : RepairedBlock(pattern, set.reals + record.first_real, set.integers + record.first_integer) {
  }

  // These two work in `room` if it is given, which must then hold dense_room(n) values.

  // For a small block. Returns its verdict.
  SUNGPU_HOST_DEVICE int factor(const MatrixView& a, std::int64_t block, double* room) const {
    scaled.load(a, block);
    const int result =
        dense_lu(room != nullptr ? room : work).factor(scaled, room != nullptr ? room : work);
    if (room != nullptr) copy_dense(factors_after(work), factors_after(room));
    return result;
  }

  SUNGPU_HOST_DEVICE void solve(BatchShape shape, std::int64_t block, const RightHandSides& sides,
                                double* room) const {
    const auto solve_all = [&](const auto& lu, double* vectors) {
      for (int k = 0; k < sides.count; ++k) {
        scaled.solve(lu, vectors, shape, block, sides.sides[k].b, sides.sides[k].x);
      }
    };
    if (n_ > kLargestDense) return solve_all(sparse_lu(), work);
    if (room == nullptr) return solve_all(dense_lu(work), work);
    copy_dense(factors_after(room), factors_after(work));
    solve_all(dense_lu(room), room);
  }

  SUNGPU_HOST_DEVICE SparseLu<Team> sparse_lu() const {
    return {n_, factors_after(work), factor_integers_};
  }

  const ScaledBlock<Team> scaled;
  double* const work;

 private:
  SUNGPU_HOST_DEVICE double* factors_after(double* vectors) const {
    return vectors + reals_before_factors(n_, 0);
  }
  SUNGPU_HOST_DEVICE DenseLu<Team> dense_lu(double* vectors) const {
    return {n_, factors_after(vectors), factor_integers_};
  }

  SUNGPU_HOST_DEVICE void copy_dense(double* __restrict__ to,
                                     const double* __restrict__ from) const {
    Team::for_each(0, dense_size(n_), [&](int k) { to[k] = from[k]; });
    Team::sync();
  }

  int n_;
  int* factor_integers_;
};

}  // namespace sungpu::repair

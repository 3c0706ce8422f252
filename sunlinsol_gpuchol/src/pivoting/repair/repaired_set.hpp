// The layout of repaired blocks (those factored again with exchanges) in memory, and the code with
// which a team of threads factors and solves one of them. A block is *small* if it has at most
// kLargestDense unknowns, and *large* otherwise.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "factors/block_status.hpp"
#include "factors/right_hand_sides.hpp"
#include "pivoting/repair/dense_lu.hpp"
#include "pivoting/repair/scaled_block.hpp"
#include "pivoting/repair/sparse_lu.hpp"

namespace sungpu::repair {

// Locates one block's data in the two arrays of a RepairedSet. The block's reals are its scaled
// values, its work vectors and its factors. Its integers are the exponents of its row and column
// scales, the indices of its factors and, for a small block, the workspace of its matching.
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
  return entries + std::int64_t{ScaledBlock<OneThread>::kWorkVectors} * n;
}
SUNGPU_HOST_DEVICE constexpr std::int64_t integers_before_factors(int n) {
  return std::int64_t{2} * n;
}

SUNGPU_HOST_DEVICE constexpr int dense_integers(int n) {
  return (DenseLu<OneThread>::kIndexVectors + ScaledBlock<OneThread>::kIndexVectors) * n;
}

// A small block can be worked on in shared memory. It then needs dense_reals(n) doubles there,
// followed by dense_integers(n) ints.
SUNGPU_HOST_DEVICE constexpr int dense_reals(int n) {
  return ScaledBlock<OneThread>::kWorkVectors * n + dense_size(n);
}
constexpr std::size_t dense_bytes(int n) {
  return sizeof(double) * dense_reals(n) + sizeof(int) * dense_integers(n);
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

  // factor() and solve() work in `workspace`, which must have dense_bytes(n) bytes. If `workspace`
  // is the literal nullptr, they work directly in the block's part of the RepairedSet's arrays. Its
  // type decides that, so that a GPU's compiler knows which memory each access goes to.

  // Factors a block whose values are finite as a dense square, and returns its status.
  template <class Workspace>
  SUNGPU_HOST_DEVICE int factor(const MatrixView& a, std::int64_t block, bool for_newton,
                                Workspace workspace) const {
    assert(!std::is_pointer_v<Workspace> || n_ <= kLargestDense);
    const Dense dense = in_workspace(workspace);
    const DenseLu<Team> lu = dense_lu(dense);
    scaled.load(a, block);
    int* indices = lu.column_of + n_;
    const int unpaired = scaled.scale(pivoting::ScannedFrontier<typename Team::Group>(),
                                      dense.vectors, indices, lu.row_of);
    if (unpaired >= 0) return block_status::bad_pivot(unpaired);

    const auto outcome = lu.factor(scaled, lu.row_of);
    if (!outcome.complete || !(for_newton || scaled.is_regular(lu, dense.vectors))) {
      return block_status::bad_pivot(outcome.weakest_row);
    }
    if (std::is_pointer_v<Workspace>) copy_factors(in_record(), dense);
    return block_status::kRepaired;
  }

  template <class Workspace>
  SUNGPU_HOST_DEVICE void solve(BatchShape shape, std::int64_t block, const RightHandSides& sides,
                                Workspace workspace) const {
    assert(!std::is_pointer_v<Workspace> || n_ <= kLargestDense);
    const auto solve_all = [&](const auto& lu, double* vectors) {
      for (int k = 0; k < sides.count; ++k) {
        scaled.solve(lu, vectors, shape, block, sides.sides[k].b, sides.sides[k].x);
      }
    };
    if (!std::is_pointer_v<Workspace> && n_ > kLargestDense) return solve_all(sparse_lu(), work);
    const Dense dense = in_workspace(workspace);
    if (std::is_pointer_v<Workspace>) copy_factors(dense, in_record());
    solve_all(dense_lu(dense), dense.vectors);
  }

  // Solves in place with the factors that factor() has made, whatever the block's size.
  SUNGPU_HOST_DEVICE void solve_densely(double* side) const {
    scaled.solve(dense_lu(in_record()), work, {1, n_}, 0, side, side);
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

  // Where a small block's work vectors and factors are.
  struct Dense {
    double* vectors;
    int* integers;
  };

  SUNGPU_HOST_DEVICE Dense in_record() const { return {work, factor_integers_}; }
  SUNGPU_HOST_DEVICE Dense in_workspace(std::nullptr_t /*none*/) const { return in_record(); }
  SUNGPU_HOST_DEVICE Dense in_workspace(double* workspace) const {
    return {workspace, reinterpret_cast<int*>(workspace + dense_reals(n_))};
  }
  SUNGPU_HOST_DEVICE DenseLu<Team> dense_lu(Dense dense) const {
    return {n_, factors_after(dense.vectors), dense.integers};
  }

  template <class T>
  SUNGPU_HOST_DEVICE static void copy(T* __restrict__ to, const T* __restrict__ from, int count) {
    // Each thread has four loads under way at once.
    const int quarter = count / 4;
    Team::for_each(0, quarter, [&](int k) {
      for (int part = 0; part < 4; ++part) to[part * quarter + k] = from[part * quarter + k];
    });
    Team::for_each(4 * quarter, count, [&](int k) { to[k] = from[k]; });
  }

  SUNGPU_HOST_DEVICE void copy_factors(Dense to, Dense from) const {
    copy(factors_after(to.vectors), factors_after(from.vectors), dense_size(n_));
    copy(to.integers, from.integers, DenseLu<Team>::kIndexVectors * n_);
    Team::sync();
  }

  int n_;
  int* factor_integers_;
};

}  // namespace sungpu::repair

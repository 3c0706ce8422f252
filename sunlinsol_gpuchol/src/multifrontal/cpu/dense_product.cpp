// The matrix product follows Goto and van de Geijn (2008). A part of A is copied into a contiguous
// (*packed*) array that stays in the L2 cache. A small tile of C stays in registers while that
// array is multiplied by a few columns of B.
#include "multifrontal/cpu/dense_product.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <memory>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/lanes.hpp"
#include "core/cpu/parallel.hpp"
#include "core/portability.hpp"

namespace sungpu::cpu {
namespace {

// The dimensions of the packed part of A.
constexpr int kPackedRows = 192;
constexpr int kPackedDepth = 256;
constexpr std::size_t kPackedBytes = sizeof(double) * kPackedRows * kPackedDepth;

// Computes a product by tiles of C. A tile has Vectors * Width rows and Columns columns.
template <int Width, int Vectors, int Columns>
class TiledProduct {
 public:
  TiledProduct(const DenseProduct& product, double* work) : p_(product) {
    void* start = work;
    std::size_t space = sizeof(double) * kProductWorkValues;
    packed_ = static_cast<double*>(std::align(sizeof(Lanes), kPackedBytes, start, space));
  }

  // Computes the rows [first, end) of the product. There may be at most kPackedRows of them.
  void run(int first, int end) const {
    assert(packed_ != nullptr && end - first <= kPackedRows);
    const int first_column = p_.upper_only ? std::max(0, first - p_.diagonal) : 0;
    for (int k = 0; k < p_.depth; k += kPackedDepth) {
      const int depth = std::min(kPackedDepth, p_.depth - k);
      pack(first, end, k, depth);
      for (int j = first_column; j < p_.columns; j += Columns) {
        const int last = p_.upper_only ? std::min(end, j + Columns + p_.diagonal) : end;
        for (int i = first; i < last; i += kRows) {
          update_tile(packed_ + std::ptrdiff_t{i - first} * depth, depth, p_.b + j * p_.pitch + k,
                      p_.c + j * p_.pitch + i, std::min(kRows, end - i),
                      std::min(Columns, p_.columns - j));
        }
      }
    }
  }

 private:
  using Lanes = typename Simd<double, Width>::Type;
  static constexpr int kRows = Vectors * Width;
  static_assert(kPackedRows % kRows == 0);

  // Copies a part of A into the packed array, tile after tile, and column after column within a
  // tile. The last tile is padded with rows of zeros.
  void pack(int first, int end, int first_k, int depth) const {
    double* to = packed_;
    for (int i = first; i < end; i += kRows) {
      for (int k = first_k; k < first_k + depth; ++k, to += kRows) {
        const double* from = p_.a + k * p_.pitch + i;
        if (i + kRows <= end) {
          std::memcpy(to, from, sizeof(double) * kRows);
        } else {
          std::fill(std::copy(from, from + (end - i), to), to + kRows, 0.0);
        }
      }
    }
  }

  // Updates one tile of C, which has `rows` rows and `columns` columns. The loops always compute
  // `Columns` columns. Any extra ones repeat the last real column, and are not stored.
  void update_tile(const double* a, int depth, const double* b, double* c, int rows,
                   int columns) const {
    // NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the vector attribute
    Lanes sum[Columns][Vectors] = {};
    const double* column[Columns];
    // NOLINTEND(modernize-avoid-c-arrays)
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) column[j] = b + std::min(j, columns - 1) * p_.pitch;
    const auto* next = reinterpret_cast<const Lanes*>(a);
    for (int k = 0; k < depth; ++k, next += Vectors) {
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) sum[j][v] += next[v] * column[j][k];
      }
    }
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        if (j < columns)
          subtract(c + j * p_.pitch + std::ptrdiff_t{v} * Width, sum[j][v], rows - v * Width);
      }
    }
  }

  // Subtracts the lanes of `sum` from the first min(count, Width) values at `c`. It does nothing if
  // `count` is zero or negative.
  static void subtract(double* c, const Lanes& sum, int count) {
    Lanes values = sum;
    if (count >= Width) {
      std::memcpy(&values, c, sizeof values);
      values -= sum;
      std::memcpy(c, &values, sizeof values);
      return;
    }
    for (int i = 0; i < count; ++i) c[i] -= values[i];
  }

  DenseProduct p_;
  double* packed_;
};

// Cuts the rows of C into parts of kPackedRows rows, and assigns the parts to the threads
// round-robin. That balances the work when only the upper triangle of C is computed, where the
// first rows are the longest.
template <class Instructions, class Tiled>
// NOLINTNEXTLINE(readability-non-const-parameter): Tiled writes to it
void subtract_with(const DenseProduct& product, int threads, double* work) {
  const int parts = ceil_div(product.rows, kPackedRows);
  const std::int64_t cost_of_part =
      std::int64_t{kPackedRows} * product.columns * product.depth / 16;
  threads = std::min(threads, threads_for(parts, cost_of_part));
  for_each_run(threads, threads, [&](int thread, std::int64_t /*first*/, std::int64_t /*end*/) {
    Instructions::run([&] {
      const Tiled tiled(product, work + thread * kProductWorkValues);
      for (int part = thread; part < parts; part += threads) {
        tiled.run(part * kPackedRows, std::min(product.rows, (part + 1) * kPackedRows));
      }
    });
  });
}

}  // namespace

// The arguments of each TiledProduct are chosen so that one tile of C nearly fills the vector
// registers of that instruction set.
[[gnu::noinline]] void subtract_product(const DenseProduct& product, int threads, double* work) {
  if (Avx512::available())
    return subtract_with<Avx512, TiledProduct<8, 3, 8>>(product, threads, work);
  if (Avx2::available()) return subtract_with<Avx2, TiledProduct<4, 3, 4>>(product, threads, work);
  subtract_with<Portable, TiledProduct<2, 3, 4>>(product, threads, work);
}

}  // namespace sungpu::cpu

// The layout of a *group* of blocks in shared memory, and the encoding of the work on it.
//
// Every block of a group has the array of symbolic/symmetric_sums.hpp, and the arrays are
// interleaved. A *worker* is one thread for each block, and these threads apply the same piece of a
// sum. They share its encoding, and their operands lie in different banks.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/sum_schedule.hpp"

namespace sungpu::cuda::groups {

// Shared memory serves this many doubles at once, if they lie in different banks.
inline constexpr int kBanks = 16;

struct Layout {
  // Returns an element's *place*. Its value for block g has the index place ^ g. The blocks' order
  // changes from element to element, so that one block's consecutive elements are in different
  // banks too. Threads can then read a matrix or a vector in the order in which memory holds it.
  SUNGPU_HOST_DEVICE int place(int element) const {
    const unsigned first = element * blocks;
    return static_cast<int>(first + first / kBanks % blocks);
  }

  // The factors and the vectors are followed by the constants 0 and 1, which fill out short pieces.
  SUNGPU_HOST_DEVICE int zero() const { return entries + vectors * n; }
  SUNGPU_HOST_DEVICE int one() const { return zero() + 1; }
  SUNGPU_HOST_DEVICE int doubles() const { return (one() + 1) * blocks; }

  int blocks;  // a power of two, and at most kBanks
  int entries, n, vectors;
};

// Two places of 16 bits each, with the first in the lower half.
using Places = std::uint32_t;

// A piece of symbolic/sum_schedule.hpp, which one load fetches. If its scale is its own target, it
// takes the inverse. For Cholesky, each element of `operands` is a product. LDL^T has two products,
// and the last element holds their third operands.
struct alignas(16) Piece {
  static constexpr int kMostDoubles = 1 << 16;
  static constexpr int products(bool cholesky) { return cholesky ? 3 : 2; }

  Places target_and_scale;
  Places operands[3];  // NOLINT(modernize-avoid-c-arrays)
};

// Some consecutive rounds, whose pieces a kernel fetches together. Worker w takes piece w of each.
struct alignas(8) Stretch {
  static constexpr int kRounds = 4;

  int first_piece;
  std::uint8_t pieces[kRounds];  // NOLINT(modernize-avoid-c-arrays)
};

struct Encoded {
  // A kernel reads ahead, so the list of stretches ends with this many empty ones.
  static constexpr int kSpareStretches = 2;

  std::vector<Stretch> stretches;
  std::vector<Piece> pieces;
};

Encoded encode(const std::vector<symbolic::Round>& rounds, Layout layout, bool cholesky);

}  // namespace sungpu::cuda::groups

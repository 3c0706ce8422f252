// The layout of *packed factors*, which are stored in the order in which a solve reads them. Each
// value can then pass from memory through a register exactly once, and a warp needs shared memory
// only for its unknowns.
//
// A block is factored as  A = (I + L D^-1) (I + U D^-1) D.  Its packed factors start with the
// *multipliers*, which are the entries of L D^-1 and U D^-1. They are in the order in which the
// steps of batched/cuda/term_list.hpp use them. Then comes 1/D. In single precision, the scale
// factors of factors/single_precision.hpp come last. 1/D and the scale factors are in the order of
// the unknowns, as b and x are. Nothing is padded.
#pragma once

#include <vector>

#include "batched/cuda/term_list.hpp"

namespace sungpu::cuda {

// A *chunk* is kChunkSteps consecutive steps of a solve, whose multipliers a warp loads at once.
// PackedTerm::position() counts from the first multiplier of its chunk. Positions are therefore
// small, and leave 11 bits for each unknown, which allows blocks of up to 2048 unknowns.
inline constexpr int kChunkSteps = 8;
using PackedTerm = TermOf<11>;
using PackedQuad = QuadOf<PackedTerm>;

// The limit on the number of entries in a block's factors. An element of PackedLayout::origin must
// hold both a position in the factors and a column in 32 bits.
inline constexpr int kMostPackedEntries = 1 << (32 - PackedTerm::kUnknownBits);

struct PackedLayout {
  explicit PackedLayout(const symbolic::Plan& plan);

  std::vector<PackedQuad> terms;  // [four steps][lane]

  // The index of the first multiplier of each chunk, followed by the number of multipliers.
  std::vector<int> chunk_start;

  // These arrays have one element for each multiplier, and `row` holds the multiplier's row.
  // `origin` says from which entry the multiplier is computed. It is the entry's position in the
  // layout of symbolic/plan.hpp, times PackedTerm::kMostUnknowns, plus the entry's column.
  std::vector<unsigned> origin, row;
};

}  // namespace sungpu::cuda

// The layout of *packed factors*, which are stored in the order in which a solve reads them. Each
// value can then pass from memory through a register exactly once, and a warp needs shared memory
// only for its unknowns.
//
// A block is factored as  A = (I + L D^-1) (I + U D^-1) D.  Its packed factors start with the
// multipliers, which are the entries of L D^-1 and U D^-1, in the order of the steps of
// batched/cuda/term_list.hpp. Then comes 1/D, and in single precision the units follow. 1/D and the
// units are ordered by unknown, as b and x are. Nothing is padded.
#pragma once

#include <vector>

#include "batched/cuda/term_list.hpp"

namespace sungpu::cuda {

// A *chunk* is a series of steps whose multipliers a warp loads at once. A term's position counts
// from the start of its chunk.
inline constexpr int kChunkSteps = 8;
using PackedTerm = TermOf<11>;
using PackedQuad = QuadOf<PackedTerm>;

// The number of positions that fit into an origin, beside its column; see PackedLayout::origin.
inline constexpr int kMostPackedEntries = 1 << (32 - PackedTerm::kUnknownBits);

struct PackedLayout {
  explicit PackedLayout(const symbolic::Plan& plan);

  std::vector<PackedQuad> terms;  // [four steps][lane]

  // the first multiplier of each chunk, then the number of multipliers
  std::vector<int> chunk_start;

  // These arrays have one element for each multiplier. Its *origin* is its position in the plan's
  // layout times kMostUnknowns, plus its column.
  std::vector<unsigned> origin, row;
};

}  // namespace sungpu::cuda

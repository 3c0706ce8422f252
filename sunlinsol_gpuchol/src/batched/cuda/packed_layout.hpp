// The layout of *packed factors*, which are stored in the order in which a solve reads them. Each
// value can then pass from memory through a register exactly once, and a warp needs shared memory
// only for its unknowns.
//
// A block is factored as  A = (I + L D^-1) (I + U D^-1) D.  Its packed factors start with the
// *multipliers*, which are the entries of L D^-1 and U D^-1. They are in the order in which the
// steps of batched/cuda/term_list.hpp use them. Then comes 1/D. In single precision, the scale
// factors of factors/single_precision.hpp come last. 1/D and the scale factors are in the order of
// the unknowns, as b and x are. Nothing is padded.
//
// A step changes an unknown only once, so the long row of a radical that reacts with most species
// would take a step for each entry. Parts of such a row are therefore summed in *partial* unknowns,
// which follow the real ones and start from zero. A multiplier of -1 adds each to its row.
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

inline constexpr int kMostPartials = kTermLanes;

struct PackedLayout {
  explicit PackedLayout(const symbolic::Plan& plan);

  std::vector<PackedQuad> terms;  // [four steps][lane]

  // The index of the first multiplier of each chunk, followed by the number of multipliers.
  std::vector<int> chunk_start;

  // The entry of L or U from which each multiplier is computed. Both of its pivots are n if the
  // multiplier is the -1 of a partial unknown.
  struct Origin {
    int row, column;
  };
  std::vector<Origin> origins;
};

}  // namespace sungpu::cuda

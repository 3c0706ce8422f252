// Factors laid out in the very order in which a solve reads them, so that they can pass from memory
// through registers, once, and a warp needs shared memory for its unknowns alone.
//
// A block is  A = (I + L D^-1) (I + U D^-1) D.  Its *stream* holds the multipliers, which are the
// entries of L D^-1 and U D^-1, step after step of term_list.hpp; then 1/D; then, in single
// precision, the units. Those two go by unknown, as b and x do. Nothing is padded.
#pragma once

#include <vector>

#include "batched/cuda/term_list.hpp"

namespace sungpu::cuda {

// A *chunk* is the steps that a warp loads at once. A term's position counts from its chunk's
// start.
inline constexpr int kChunkSteps = 8;
using StreamTerm = TermOf<11>;
using StreamQuad = QuadOf<StreamTerm>;

// What an origin can name.
inline constexpr int kMostStreamEntries = 1 << (32 - StreamTerm::kUnknownBits);

struct StreamLayout {
  explicit StreamLayout(const symbolic::Plan& plan);

  std::vector<StreamQuad> terms;  // [four steps][lane]
  std::vector<int> chunk_start;   // and the last one's end

  // Of each multiplier. The origin is its position in the plan's layout times kMostUnknowns, plus
  // its column.
  std::vector<unsigned> origin, row;
};

}  // namespace sungpu::cuda

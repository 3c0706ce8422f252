// The layout of *mirrored factors*: symmetric factors that are stored in the order of the steps of
// symbolic/mirrored_schedule.hpp. A solve reads them forwards and then backwards, so each sweep
// starts with values that the cache still holds.
//
// A warp solves for a *group* of as many blocks as keep its lanes busy. Lane t is the part of
// worker t / blocks for block t % blocks. A block is factored as  A = (I + M) D (I + M)^T.  A
// group's factors start with the *multipliers*, the entries of M, in vectors of 16 bytes as
// [vector][lane]. A vector serves one lane for consecutive steps. Then comes 1/D, as
// [place][block].
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda::mirrored {

inline constexpr int kLanes = 32;

// A table has one word for each worker and step. One load fetches a *quad* of four steps.
struct alignas(16) Quad {
  static constexpr int kSteps = 4;
  std::uint32_t step[kSteps];  // NOLINT(modernize-avoid-c-arrays): kernels index it
};

// A solve fetches a *chunk* of steps at once. The steps are padded to whole chunks.
inline constexpr int kChunkQuads = 2, kChunkSteps = kChunkQuads * Quad::kSteps;

// Says where a multiplier comes from: the position of an entry in the factorisation's own factors,
// and the pivot of that entry's column.
struct Origin {
  static constexpr int kPivotBits = 13;
  static constexpr int kMostPivots = 1 << kPivotBits, kMostPositions = 1 << (32 - kPivotBits);

  static bool can_name(const symbolic::Plan& plan) {
    return plan.size() <= kMostPivots && plan.factor_entries() <= kMostPositions;
  }

  // No multiplier comes from position 0, which holds a pivot.
  SUNGPU_HOST_DEVICE bool is_idle() const { return word == 0; }
  SUNGPU_HOST_DEVICE int position() const { return static_cast<int>(word >> kPivotBits); }
  SUNGPU_HOST_DEVICE int pivot() const { return static_cast<int>(word % kMostPivots); }

  std::uint32_t word;
};

// Returns the *place* of unknown i among its block's. Each run of kShuffled unknowns is shuffled in
// its own way. A separator of a grid has a fixed stride, and could otherwise lie in a single bank.
inline constexpr int kShuffled = 16;
SUNGPU_HOST_DEVICE inline int place_of(unsigned i) {
  return static_cast<int>(i ^ (i / kShuffled * 0x9e3779b1U >> 28));
}

struct Sizes {
  SUNGPU_HOST_DEVICE int places() const { return ceil_div(n, kShuffled) * kShuffled; }
  SUNGPU_HOST_DEVICE int blocks() const { return kLanes / workers; }
  SUNGPU_HOST_DEVICE int multipliers() const { return chunks * kChunkSteps * kLanes; }

  // The values of a group's factors.
  SUNGPU_HOST_DEVICE int length() const { return multipliers() + places() * blocks(); }

  // A group's unknowns lie in shared memory as [place][block]. Each worker has one more, which is
  // zero, and on which it works while it is idle.
  SUNGPU_HOST_DEVICE int unknowns() const { return (places() + workers) * blocks(); }

  int n, workers, chunks;
};

struct Layout {
  // Returns the layout for the entries of `exact`, whose values will be taken from factors in the
  // layout of `stored`. Returns nothing if a solve would be too large, or mostly idle.
  static std::optional<Layout> of(const symbolic::Plan& exact, const symbolic::Plan& stored);

  Sizes sizes;

  // Both are [quad][worker]. A word of `terms` locates the unknown of the entry's row in its lower
  // half, and that of its column in the upper one, each for the group's first block.
  std::vector<Quad> terms, origins;

  std::vector<int> pivot_of;  // of each unknown, in `stored`
};

}  // namespace sungpu::cuda::mirrored

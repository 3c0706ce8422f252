// Expresses both sweeps of a solve as one list of steps, for a warp that keeps its unknowns in
// shared memory.
//
// A *term* is the update that one entry of L or U makes: v[target] -= entry v[source] / d[source].
// A *step* is a set of up to 32 terms that a warp applies at once, one in each lane. The terms of a
// step have different targets, and their sources are final before the step. A step may mix terms of
// several columns, so the lanes stay busy even if the columns are short.
#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/list_schedule.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

// One update of a triangular solve, encoded in 32 bits. The `source` and `target` unknowns take
// UnknownBits bits each, and the remaining bits hold the `position` of the entry of L or U. All
// bits are zero for a lane that has nothing to do.
template <int UnknownBits>
class TermOf {
 public:
  static constexpr int kUnknownBits = UnknownBits;
  static constexpr int kMostUnknowns = 1 << kUnknownBits;
  static constexpr int kMostEntries = 1 << (32 - 2 * kUnknownBits);

  TermOf() = default;
  TermOf(std::int64_t position, unsigned source, unsigned target)
      : bits_((static_cast<unsigned>(position) << kUnknownBits | source) << kUnknownBits | target) {
    assert(position >= 0 && position < kMostEntries);
    assert(source != target && source < unsigned{kMostUnknowns} &&
           target < unsigned{kMostUnknowns});
  }

  SUNGPU_HOST_DEVICE bool idle() const { return bits_ == 0; }
  SUNGPU_HOST_DEVICE unsigned position() const { return bits_ >> (2 * kUnknownBits); }
  SUNGPU_HOST_DEVICE unsigned source() const { return (bits_ >> kUnknownBits) % kMostUnknowns; }
  SUNGPU_HOST_DEVICE unsigned target() const { return bits_ % kMostUnknowns; }

 private:
  unsigned bits_ = 0;
};

// A *quad* holds the updates that one lane applies in four consecutive steps of a solve. A single
// 16-byte load fetches it.
template <class Term>
struct alignas(16) QuadOf {
  static constexpr int kSteps = 4;
  Term step[kSteps];  // NOLINT(modernize-avoid-c-arrays): kernels index it
};

inline constexpr int kTermLanes = 32;

// These list the terms of each sweep, with each row's in the order in which their sources become
// final. A symbolic::Update has three operands, and all three hold the term's source.
std::vector<symbolic::Update> forward_terms(const symbolic::Plan& plan);
std::vector<symbolic::Update> backward_terms(const symbolic::Plan& plan);

// Nine bits for an unknown allow blocks of up to 512 unknowns, and leave 14 bits for a position in
// the factors.
using Term = TermOf<9>;
using TermQuad = QuadOf<Term>;

// Encodes the steps of both sweeps, for factors in the layout of symbolic/plan.hpp. For every
// four steps of the solve, the list has one TermQuad for each lane of the warp.
std::vector<TermQuad> list_terms(const symbolic::Plan& plan);

}  // namespace sungpu::cuda

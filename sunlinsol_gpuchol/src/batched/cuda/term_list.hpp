// Expresses both sweeps of a solve as one list of steps, for a warp that keeps its unknowns in
// shared memory.
//
// A *term* is one entry's part in a sweep:  v[target] -= entry v[source] / d[source].  A *step* is
// up to 32 terms with different targets, whose sources are final before the step. A step may mix
// terms of several columns, so the lanes stay busy even if the columns are short.
#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/list_schedule.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

// A term that is encoded in 32 bits. An idle lane has a term whose bits are all zero.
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

// One lane's terms in four consecutive steps, which a single load fetches.
template <class Term>
struct alignas(16) QuadOf {
  static constexpr int kSteps = 4;
  Term step[kSteps];  // NOLINT(modernize-avoid-c-arrays): kernels index it
};

inline constexpr int kTermLanes = 32;

// Returns the steps of the forward sweep, followed by those of the backward sweep. All three
// operands of an update are the term's source.
std::vector<symbolic::Step> sweep_steps(const symbolic::Plan& plan);

// list_terms() encodes the steps for factors in the plan's layout. For every four steps, it returns
// one quad for each lane.
using Term = TermOf<9>;
using TermQuad = QuadOf<Term>;
std::vector<TermQuad> list_terms(const symbolic::Plan& plan);

}  // namespace sungpu::cuda

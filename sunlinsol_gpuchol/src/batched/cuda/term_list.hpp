// Both sweeps of a solve as one list of steps, for a warp that has its unknowns in shared memory.
//
// A *term* is one entry's part in a sweep:  v[target] -= entry v[source] / d[source].  A *step* is
// up to 32 terms with different targets, whose sources have taken all their own terms before it.
// So the lanes stay busy across columns, however short those are.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/list_schedule.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

// In 32 bits, all zero for an idle lane.
template <int UnknownBits>
class TermOf {
 public:
  static constexpr int kUnknownBits = UnknownBits;
  static constexpr int kMostUnknowns = 1 << kUnknownBits;
  static constexpr int kMostEntries = 1 << (32 - 2 * kUnknownBits);

  TermOf() = default;
  TermOf(std::int64_t position, unsigned source, unsigned target)
      : bits_((static_cast<unsigned>(position) << kUnknownBits | source) << kUnknownBits | target) {
  }

  SUNGPU_HOST_DEVICE bool idle() const { return bits_ == 0; }
  SUNGPU_HOST_DEVICE unsigned position() const { return bits_ >> (2 * kUnknownBits); }
  SUNGPU_HOST_DEVICE unsigned source() const { return (bits_ >> kUnknownBits) % kMostUnknowns; }
  SUNGPU_HOST_DEVICE unsigned target() const { return bits_ % kMostUnknowns; }

 private:
  unsigned bits_ = 0;
};

// One lane's terms in four steps, for one load.
template <class Term>
struct alignas(16) QuadOf {
  static constexpr int kSteps = 4;
  Term step[kSteps];  // NOLINT(modernize-avoid-c-arrays): kernels index it
};

inline constexpr int kTermLanes = 32;

// The updates have their source as every operand.
std::vector<symbolic::Step> sweep_steps(const symbolic::Plan& plan);

// For factors in the plan's layout: a quad for each lane, for every four steps.
using Term = TermOf<9>;
using TermQuad = QuadOf<Term>;
std::vector<TermQuad> list_terms(const symbolic::Plan& plan);

}  // namespace sungpu::cuda

// Factors that are computed in double precision and stored in single, so that Solve reads half.
//
// Rounding is indifferent to scale, but a float's range is not. So what is stored is the factors of
// W A W^-1, where W holds the integrator's error weights, each rounded to a power of two: its
// *unit*. Solve scales b and x by the same units, which are therefore stored beside the factors.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/batch_shape.hpp"
#include "core/portability.hpp"

namespace sungpu {

enum class Precision { full, single };

// One for each unknown of the batch, in the executor's memory.
struct Weights {
  // The weight's power of two, within a float's range. Without a usable weight it is 1.
  SUNGPU_HOST_DEVICE float unit(std::int64_t block, int i) const {
    const double weight = values != nullptr ? values[shape.at(block, i)] : 1;
    if (!(weight > 0 && weight < HUGE_VAL)) return 1;
    if (weight < 0x1p-126) return 0x1p-126F;
    if (weight > 0x1p126) return 0x1p126F;
    auto unit = static_cast<float>(weight);
    std::uint32_t bits = 0;
    std::memcpy(&bits, &unit, sizeof bits);
    bits &= 0x7f800000U;
    std::memcpy(&unit, &bits, sizeof bits);
    return unit;
  }

  const double* values = nullptr;  // null if there are none
  BatchShape shape;
};

// A block whose scaled factors leave this range is rejected.
// Within it, whatever underflows changes the block by less than 2^-30 of its least pivot.
namespace single {

inline constexpr double kLargestEntry = 0x1p60;  // pivots too
inline constexpr double kLeastPivot = 0x1p-30;

SUNGPU_HOST_DEVICE inline bool holds(double entry) { return std::fabs(entry) <= kLargestEntry; }
SUNGPU_HOST_DEVICE inline bool holds_inverse(double inverse) {
  return std::fabs(inverse) >= 1 / kLargestEntry && std::fabs(inverse) <= 1 / kLeastPivot;
}

}  // namespace single
}  // namespace sungpu

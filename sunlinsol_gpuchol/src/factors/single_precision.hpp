// Support for factors that are computed in double precision and stored in single precision, so that
// Solve reads half as many bytes.
//
// Scaling a block does not change the relative rounding errors, but it decides whether the factors
// fit a float's range. For a block A, the stored factors are therefore those of W A W^-1. The
// diagonal matrix W holds each unknown's *unit*, which is the integrator's error weight for that
// unknown, rounded to a power of two. Solve must scale b and x by the same units, so the units are
// stored beside the factors.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/batch_shape.hpp"
#include "core/portability.hpp"

namespace sungpu {

enum class Precision { full, single };

// The integrator's error weights, one for each unknown of the batch, in the executor's memory.
struct Weights {
  // Returns the scale factor (the *unit*) of unknown i of a block. It is the unknown's error
  // weight, rounded down to a power of two and clamped to a float's range. The unit is 1 if there
  // are no weights, or if the weight is zero, negative, infinite or NaN.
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

  const double* values = nullptr;  // null if no weights were given
  BatchShape shape;
};

// A block is rejected if an entry of its scaled factors exceeds kLargestEntry in magnitude, or if a
// pivot is smaller than kLeastPivot. Within these limits, an entry that underflows as a float
// changes the block by less than 2^-30 of its smallest pivot.
namespace single {

inline constexpr double kLargestEntry = 0x1p60;  // also limits the pivots
inline constexpr double kLeastPivot = 0x1p-30;

SUNGPU_HOST_DEVICE inline bool holds(double entry) { return std::fabs(entry) <= kLargestEntry; }
SUNGPU_HOST_DEVICE inline bool holds_inverse(double inverse) {
  return std::fabs(inverse) >= 1 / kLargestEntry && std::fabs(inverse) <= 1 / kLeastPivot;
}

}  // namespace single
}  // namespace sungpu

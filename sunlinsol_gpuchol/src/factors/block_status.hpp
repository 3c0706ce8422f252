// The status of a block, and how kernels report it. Shared by all back ends.
#pragma once

#include <climits>
#include <limits>

#include "runtime/portability.hpp"

namespace sungpu {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A block's verdict is one int. Faults of the input are negative, the graver the lower, so that
// taking the minimum merges them into what the factorisation found.
namespace verdict {

inline constexpr int kFactored = 0;
inline constexpr int kRepaired = INT_MAX;
inline constexpr int kNotFinite = INT_MIN;
SUNGPU_HOST_DEVICE constexpr int unsymmetric(int row) { return INT_MIN + 1 + row; }
SUNGPU_HOST_DEVICE constexpr int bad_pivot(int row) { return 1 + row; }

// These two occur only during a Setup. The factors of an unproven block are stable, and test solves
// must show that it is regular. A rejected block must be factored again with exchanges.
inline constexpr int kUnproven = INT_MAX - 1;
inline constexpr int kRejected = INT_MAX - 2;

constexpr bool failed(int verdict) { return verdict != kFactored && verdict != kRepaired; }
constexpr bool is_bad_pivot(int verdict) { return verdict > 0 && verdict < kRejected; }
constexpr bool is_unsymmetric(int verdict) { return verdict < 0 && verdict != kNotFinite; }

// For a bad pivot, or an unsymmetric block.
constexpr int row_of(int verdict) { return verdict > 0 ? verdict - 1 : verdict - unsymmetric(0); }

}  // namespace verdict

// All that a healthy Setup reads back. Kernels only ever raise these.
struct Alarms {
  int failed;
  int unsymmetric;
};

// Where kernels report, in the executor's memory.
struct Report {
  int* verdicts;  // one for each block
  Alarms* alarms;
};

// How the fast kernels store an unknown.
SUNGPU_HOST_DEVICE inline void deliver(int block_verdict, double value, double* place) {
  if (block_verdict == verdict::kRepaired) return;
  const bool solved = block_verdict == verdict::kFactored || block_verdict == verdict::kUnproven;
  *place = solved ? value : kNaN;
}

}  // namespace sungpu

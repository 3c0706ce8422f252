// The status of a block, and how kernels report it. Shared by all back ends.
#pragma once

#include <algorithm>
#include <climits>
#include <limits>

#include "core/portability.hpp"

namespace sungpu {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A block's status is one int. Faults of the input are negative, the graver the lower, so that
// taking the minimum merges them into what the factorisation found.
namespace block_status {

inline constexpr int kFactored = 0;
inline constexpr int kRepaired = INT_MAX;
inline constexpr int kNotFinite = INT_MIN;
SUNGPU_HOST_DEVICE constexpr int unsymmetric(int row) { return INT_MIN + 1 + row; }
SUNGPU_HOST_DEVICE constexpr int bad_pivot(int row) { return 1 + row; }

// These two occur only during a Setup. The factors of an unproven block are stable, and test solves
// must show that it is regular. A rejected block must be factored again with exchanges.
inline constexpr int kUnproven = INT_MAX - 1;
inline constexpr int kRejected = INT_MAX - 2;

constexpr bool failed(int status) { return status != kFactored && status != kRepaired; }
constexpr bool is_bad_pivot(int status) { return status > 0 && status < kRejected; }
constexpr bool is_unsymmetric(int status) { return status < 0 && status != kNotFinite; }

// For a bad pivot, or an unsymmetric block.
constexpr int row_of(int status) { return status > 0 ? status - 1 : status - unsymmetric(0); }

}  // namespace block_status

// All that a healthy Setup reads back. Kernels only ever raise these.
struct BatchFlags {
  int failed;
  int unsymmetric;
};

// Where kernels report, in the executor's memory.
struct Report {
  int* statuses;  // one for each block
  BatchFlags* flags;
};

// For the CPU's kernels, once they have written every block's status.
inline void set_flag_if_failed(Report report, int blocks) {
  if (std::count(report.statuses, report.statuses + blocks, block_status::kFactored) < blocks) {
    report.flags->failed = 1;
  }
}

// How the fast kernels store an unknown.
SUNGPU_HOST_DEVICE inline void deliver(int status, double value, double* place) {
  if (status == block_status::kRepaired) return;
  const bool solved = status == block_status::kFactored || status == block_status::kUnproven;
  *place = solved ? value : kNaN;
}

}  // namespace sungpu

// The status of a block, and how kernels report it. Shared by all back ends.
#pragma once

#include <algorithm>
#include <climits>
#include <limits>

#include "core/portability.hpp"

namespace sungpu {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A block's status is one int. Faults of the input are negative, and a graver fault is lower.
// Taking the minimum therefore merges such a fault into the status that the factorisation wrote.
namespace block_status {

inline constexpr int kFactored = 0;
inline constexpr int kRepaired = INT_MAX;
inline constexpr int kNotFinite = INT_MIN;
SUNGPU_HOST_DEVICE constexpr int unsymmetric(int row) { return INT_MIN + 1 + row; }
SUNGPU_HOST_DEVICE constexpr int bad_pivot(int row) { return 1 + row; }

// The next two statuses occur only during a Setup. An unproven block has stable factors, but test
// solves must still show that it is regular. A rejected block must be factored again with row
// exchanges.
inline constexpr int kUnproven = INT_MAX - 1;
inline constexpr int kRejected = INT_MAX - 2;

constexpr bool failed(int status) { return status != kFactored && status != kRepaired; }
constexpr bool is_bad_pivot(int status) { return status > 0 && status < kRejected; }
constexpr bool is_unsymmetric(int status) { return status < 0 && status != kNotFinite; }

// Returns the row that a bad_pivot() or an unsymmetric() status names.
constexpr int row_of(int status) { return status > 0 ? status - 1 : status - unsymmetric(0); }

}  // namespace block_status

// The flags that summarise a batch. A Setup in which every block succeeds reads nothing else back
// from the device. Kernels set a flag, but never clear it.
struct BatchFlags {
  int failed;
  int unsymmetric;
};

// The addresses to which kernels write their results. Both are in the executor's memory.
struct Report {
  int* statuses;  // one for each block
  BatchFlags* flags;
};

// Sets the flag `failed` unless every block is kFactored. The CPU's kernels call this function
// after they have written every block's status.
inline void set_flag_if_failed(Report report, int blocks) {
  if (std::count(report.statuses, report.statuses + blocks, block_status::kFactored) < blocks) {
    report.flags->failed = 1;
  }
}

// Stores one unknown of a solution, or NaN if its block has no usable factors. The unknowns of a
// repaired block are left alone, because that block is solved separately.
SUNGPU_HOST_DEVICE inline void deliver(int status, double value, double* destination) {
  if (status == block_status::kRepaired) return;
  const bool solved = status == block_status::kFactored || status == block_status::kUnproven;
  *destination = solved ? value : kNaN;
}

}  // namespace sungpu

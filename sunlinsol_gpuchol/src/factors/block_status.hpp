// The status of a block, and how kernels report it. Shared by all back ends.
#pragma once

#include <algorithm>
#include <climits>
#include <limits>
#include <vector>

#include "core/portability.hpp"

namespace sungpu {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A block's status is one int. The statuses for faulty input are negative, and a non-finite value
// has a lower status than an asymmetry. A kernel that finds such a fault can therefore record it by
// taking the minimum with the status that the factorisation wrote.
namespace block_status {

inline constexpr int kFactored = 0;
inline constexpr int kRepaired = INT_MAX;
inline constexpr int kNotFinite = INT_MIN;
SUNGPU_HOST_DEVICE constexpr int unsymmetric(int row) { return INT_MIN + 1 + row; }
SUNGPU_HOST_DEVICE constexpr int bad_pivot(int row) { return 1 + row; }

// The next two statuses occur only during a Setup. An unproven block has stable factors, but may
// still be singular, so it must be tested by solves with random right-hand sides. A rejected block
// must be factored again with row exchanges.
inline constexpr int kUnproven = INT_MAX - 1;
inline constexpr int kRejected = INT_MAX - 2;

constexpr bool failed(int status) { return status != kFactored && status != kRepaired; }
constexpr bool is_bad_pivot(int status) { return status > 0 && status < kRejected; }
constexpr bool is_unsymmetric(int status) { return status < 0 && status != kNotFinite; }

// Returns the row that was passed to bad_pivot() or unsymmetric() to make `status`.
constexpr int row_of(int status) { return status > 0 ? status - 1 : status - unsymmetric(0); }

}  // namespace block_status

// A block whose status is not kFactored.
struct Suspect {
  int block, status;
};

inline std::vector<Suspect> suspects_among(const std::vector<int>& statuses) {
  std::vector<Suspect> suspects;
  for (int block = 0; block < static_cast<int>(statuses.size()); ++block) {
    if (statuses[block] != block_status::kFactored) suspects.push_back({block, statuses[block]});
  }
  return suspects;
}

// The flags that summarise a batch. If every block succeeds, these flags are all that a Setup reads
// back from the device. Kernels set a flag, but never clear it.
struct BatchFlags {
  int failed;
  int unsymmetric;
};

// The addresses to which kernels write their results. Both point to device memory for the GPU's
// kernels, and to host memory for the CPU's.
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

// Stores one unknown of a solution, or NaN if its block has no usable factors. Nothing is stored
// for a repaired block (one that was factored again with row exchanges), because another kernel
// solves that block.
SUNGPU_HOST_DEVICE inline void deliver(int status, double value, double* destination) {
  if (status == block_status::kRepaired) return;
  const bool solved = status == block_status::kFactored || status == block_status::kUnproven;
  *destination = solved ? value : kNaN;
}

}  // namespace sungpu

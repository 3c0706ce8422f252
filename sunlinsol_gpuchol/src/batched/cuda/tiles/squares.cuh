// LU factors of up to 32 unknowns that are stored as full squares: column after column, in pivot
// order, with the pivots inverted. They take more memory than the plan's layout, but a solve needs
// no table to find an entry. They suit work that is limited by latency, and not by bandwidth.
#pragma once

#include "core/cuda/launch.cuh"
#include "core/cuda/mailboxes.cuh"
#include "factors/block_list.hpp"
#include "factors/factors.hpp"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {

inline constexpr int kLargestSquare = 32;

// Tells the kernel to post the batch's flags to a mailbox when all factors are written, unless
// `letters` is null. The list must then be the whole batch.
struct FlagsPost {
  volatile Letter* letters = nullptr;
  unsigned long long* tally = nullptr;  // zero before and after the kernel
};

struct SquareTables {
  int n;
  const int* order;
  const int* slot;  // the slot of the value at each place of the square, or -1
};

// The factors of a batch, and the kernel that computes those of a list of its blocks. The caller
// launches that kernel.
struct Squares {
  using Kernel = void (*)(SquareTables, MatrixView, BlockList, FactorCheck, double* factors, Report,
                          FlagsPost);

  // The kernel reads one slot for each entry, so the pattern must not list any entry twice.
  static bool can_hold(const symbolic::Plan& plan, const Structure& structure);

  Squares(const symbolic::Plan& plan, const Structure& structure);

  Grid grid_for(int blocks) const;
  std::size_t bytes() const { return tables.bytes() + factors.bytes(); }

  Kernel kernel;
  int blocks_per_thread_block;
  Tables<SquareTables> tables;
  Buffer<double> factors;
};

}  // namespace sungpu::cuda

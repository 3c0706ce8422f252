// The kernels that prepare and measure a batch's test solves (*trials*): solves with random
// right-hand sides, which show that a block is not singular; see pivoting/regularity.hpp. Each
// kernel is called once for each row of each block, and reads the matrix only in blocks whose
// status is kUnproven.
#pragma once

#include "factors/column_sizes.hpp"
#include "factors/factor_check.hpp"
#include "factors/row_kernels.hpp"
#include "pivoting/regularity.hpp"

namespace sungpu::pivoting {

// The number of test solves that run together, sharing one pass over the factors.
inline constexpr int kTrialsAtOnce = 3;

// NOLINTNEXTLINE(google-runtime-int): the type of CUDA's atomics
using Seed = unsigned long long;

struct TrialData {
  SUNGPU_HOST_DEVICE bool is_tried(Row row) const {
    return statuses[row.block] == block_status::kUnproven;
  }
  SUNGPU_HOST_DEVICE double* solution(Row row, int k) const {
    return solutions + k * row.shape.length();
  }
  SUNGPU_HOST_DEVICE double right_hand_side(Row row, int k) const {
    return row_sizes[row.index()] * cauchy_draw(seeds[row.block], first_trial + k, row.i);
  }

  MatrixView a;
  const int* statuses;
  int first_trial;
  double* row_sizes;  // one vector, the h of pivoting/regularity.hpp
  double* solutions;  // kTrialsAtOnce vectors
  Seed* seeds;        // one for each block
  float* misfits;     // kTrialsAtOnce for each block
};

// Estimates the size of each unknown as 1 / (the size of its column of A). The estimates are stored
// in the first vector of `solutions`, which is not yet in use, for SizeRows to read.
struct SizeUnknowns {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    if (data.is_tried(row))
      data.solutions[row.index()] = 1 / columns.size(data.a, row.block, row.i);
  }

  TrialData data;
  Columns columns;
};

// Computes each row's size, the sum of |a_ij| times the size of unknown j that SizeUnknowns has
// written. It also adds a hash of each of the row's entries to the block's random seed, so `seeds`
// must be zeroed beforehand.
struct SizeRows {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    if (!data.is_tried(row)) return;
    double size = 0;
    Seed seed = 0;
    int entry = data.a.pattern.row_start[row.i];
    row.for_each_entry(data.a, [&](int j, double value) {
      size += std::fabs(value) * data.solutions[row.index_of(j)];
      seed += seed_of_entry(entry++, value);
    });
    data.row_sizes[row.index()] = size;
#ifdef __CUDA_ARCH__
    atomicAdd(data.seeds + row.block, seed);
#else
    data.seeds[row.block] += seed;
#endif
  }

  TrialData data;
};

// Writes the trials' random right-hand sides into `solutions`, where the solve will overwrite them.
// Blocks that are not being tested get zeros.
struct DrawTrials {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    for (int k = 0; k < kTrialsAtOnce; ++k) {
      data.solution(row, k)[row.index()] = data.is_tried(row) ? data.right_hand_side(row, k) : 0;
    }
  }

  TrialData data;
};

// Computes each trial's misfit, the scaled residual that pivoting/regularity.hpp defines. It is a
// maximum over the block's rows, so `misfits` must be zeroed beforehand.
struct MeasureTrials {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    if (!data.is_tried(row)) return;
    for (int k = 0; k < kTrialsAtOnce; ++k) {
      RowMisfit misfit(data.right_hand_side(row, k));
      const double* z = data.solution(row, k);
      row.for_each_entry(data.a,
                         [&](int j, double value) { misfit.add_entry(value, z[row.index_of(j)]); });
      raise_to(Measures::kept(misfit.relative_to(data.row_sizes[row.index()])),
               data.misfits + row.block * kTrialsAtOnce + k);
    }
  }

  TrialData data;
};

}  // namespace sungpu::pivoting

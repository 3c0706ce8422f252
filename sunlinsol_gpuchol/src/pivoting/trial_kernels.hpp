// The row kernels that prepare and measure the test solves of a batch; see pivoting/regularity.hpp.
// They read only the blocks whose status is kUnproven.
#pragma once

#include "factors/column_sizes.hpp"
#include "factors/factor_check.hpp"
#include "factors/row_kernels.hpp"
#include "pivoting/regularity.hpp"

namespace sungpu::pivoting {

// This many trials share one pass over the factors.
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

// Writes the natural size of each unknown, the inverse of its column's size, into the first
// solution vector.
struct SizeUnknowns {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    if (data.is_tried(row))
      data.solutions[row.index()] = 1 / columns.size(data.a, row.block, row.i);
  }

  TrialData data;
  Columns columns;
};

// Computes each row's size from the sizes that SizeUnknowns has written. It also adds the row's
// hashes to its block's seed, which must start at zero.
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

// Puts the right-hand sides into the solution vectors.
struct DrawTrials {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    for (int k = 0; k < kTrialsAtOnce; ++k) {
      data.solution(row, k)[row.index()] = data.is_tried(row) ? data.right_hand_side(row, k) : 0;
    }
  }

  TrialData data;
};

// Computes each trial's misfit, as the maximum over a block's rows. The misfits must start at zero.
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

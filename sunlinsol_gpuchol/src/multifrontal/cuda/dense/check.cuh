// The check of factors/cuda/stored_check.hpp for dense blocks, where every sum belongs to one
// thread or warp, and needs neither tables nor atomics. factors/factor_check.hpp defines the
// symbols.
//
// Thread block: one block.
#pragma once

#include "factors/cuda/measures.cuh"
#include "factors/cuda/row_measures.cuh"
#include "multifrontal/cuda/dense/block.cuh"

namespace sungpu::cuda::dense {

inline constexpr int kCheckThreads = 256;

// The check keeps three numbers for each pivot in shared memory.
struct PivotSums {
  double c;
  double scaled, plain;  // the pivot's element of |D^-1| |D + U| c, and the same with c = e
};

// Thread: one column of the matrix.
__device__ inline void measure_columns(const Block& block, PivotSums* sums, Maxima& maxima) {
  for (int j = threadIdx.x; j < block.n(); j += kCheckThreads) {
    double size = 0;
#pragma unroll 8
    for (int i = 0; i < block.n(); ++i) size += fabs(block.entry(kUpper, j, i));
    sums[j].c = 1 / size;
    Measures m;
    m.note_size(size);
    maxima.note(m, block.n());
  }
}

// Warp: one row of U.
__device__ inline void sum_rows_of_u(const Block& block, PivotSums* sums) {
  for (int k = threadIdx.x / kWarp; k < block.n(); k += kCheckThreads / kWarp) {
    double scaled = 0, plain = 0;
#pragma unroll 4
    for (int j = k + 1 + threadIdx.x % kWarp; j < block.n(); j += kWarp) {
      const double size = fabs(block.factors(kUpper)[k][j]);
      scaled += size * sums[j].c;
      plain += size;
    }
    const double inverse = fabs(block.inverse(k));
    scaled = sum_over_lanes(scaled, kWarp);
    plain = sum_over_lanes(plain, kWarp);
    if (threadIdx.x % kWarp != 0) continue;
    sums[k].scaled = sums[k].c + scaled * inverse;
    sums[k].plain = 1 + plain * inverse;
  }
}

__device__ inline Measures measure_row(const Block& block, int i, const PivotSums* sums,
                                       FactorCheck check) {
  RowSums row;
#pragma unroll 8
  for (int j = 0; j < block.n(); ++j) {
    row.add(block.entry(kLower, i, j), check.cholesky ? 0 : sums[j].c, i == j);
  }
  Measures m = row.measures(check, i, block.inverse(i));
  if (check.cholesky) return m;

  const double pivot = 1 / fabs(block.inverse(i));
  double g = pivot * sums[i].scaled, plain_g = pivot * sums[i].plain;
#pragma unroll 8
  for (int k = 0; k < i; ++k) {
    const double size = fabs(block.factors(kLower)[k][i]);
    g += size * sums[k].scaled;
    plain_g += size * sums[k].plain;
  }
  m.note_growth(g / row.h, plain_g / row.plain_h);
  return m;
}

static __global__ void __launch_bounds__(kCheckThreads)
    check_blocks(const __grid_constant__ DenseTables tables, const __grid_constant__ MatrixView a,
                 double* all_factors, FactorCheck check, Report report) {
  extern __shared__ PivotSums sums[];
  __shared__ Maxima maxima;
  const Block block(tables, a, all_factors);
  if (threadIdx.x == 0) maxima = {};
  __syncthreads();
  if (!check.cholesky) {
    measure_columns(block, sums, maxima);
    __syncthreads();
    sum_rows_of_u(block, sums);
    __syncthreads();
  }
  for (int i = threadIdx.x; i < block.n(); i += kCheckThreads) {
    maxima.note(measure_row(block, i, sums, check), block.n());
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  report_status(report, blockIdx.x, maxima.status(check, tables.order, block.n()));
}

}  // namespace sungpu::cuda::dense

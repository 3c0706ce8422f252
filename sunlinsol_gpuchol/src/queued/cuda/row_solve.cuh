// Solves for one block inside another kernel, which can then form the right-hand side without a
// pass through device memory. The team is a Row of core/cuda/team.cuh. It must be a whole warp, or
// have a lane for each unknown if the factors are square.
#pragma once

#include "batched/cuda/head_tail/solve.cuh"
#include "batched/cuda/list_kernels.cuh"
#include "core/cuda/team.cuh"

namespace sungpu::cuda {

template <StoredFactors::Layout Kind>
class RowSolve {
 public:
  __device__ RowSolve(const StoredFactors& stored, int n, std::int64_t block)
      : stored_(stored), n_(n), block_(block) {}

  // Starts to load the first factors into the L2 cache, so that work on the right-hand side hides
  // their latency. That cache cannot hold whole large blocks for all resident warps.
  __device__ void prefetch_factors() const {
    if (!Row::leads()) return;
    if constexpr (Kind == Layout::square) prefetch(unpacked(), n_ * n_);
    if constexpr (Kind == Layout::packed) prefetch_packed<double>();
    if constexpr (Kind == Layout::packed_single) prefetch_packed<float>();
  }

  // Overwrites `side` by the solution. `work` has space for n doubles. If the factors are packed,
  // it must lie in shared memory, and have space for kMostPartials more. The row is synchronised
  // before and after.
  __device__ void run(double* side, double* work) const {
    Row::sync();
    if constexpr (Kind == Layout::square) by_shuffles(side);
    if constexpr (Kind == Layout::packed) by_terms<double>(side, work);
    if constexpr (Kind == Layout::packed_single) by_terms<float>(side, work);
    if constexpr (Kind == Layout::planned) by_pivots(side, work);
    Row::sync();
  }

 private:
  using Layout = StoredFactors::Layout;

  template <class Real>
  __device__ int length() const {
    return stored_.packed.length<Real>();
  }
  template <class Real>
  __device__ const Real* packed() const {
    return static_cast<const Real*>(stored_.values) + block_ * length<Real>();
  }
  template <class Real>
  __device__ void prefetch_packed() const {
    constexpr int kMostValues = 4096 / sizeof(Real);
    prefetch(packed<Real>(), min(length<Real>(), kMostValues));
  }
  __device__ const double* unpacked() const {
    return static_cast<const double*>(stored_.values) + block_ * stored_.stride;
  }

  // Lane k holds the unknown of pivot k, and loads its row's entries some columns at a time.
  __device__ void by_shuffles(double* side) const {
    constexpr int kColumns = 8;
    const int lane = static_cast<int>(threadIdx.x), k = min(lane, n_ - 1);
    const double* row = unpacked() + k;
    const int unknown = __ldg(stored_.order + k);
    const double inverse = row[k * n_];
    double v = side[unknown];

    const auto sweep = [&](int first, int step) {
#pragma unroll 1
      for (int done = 0; done < n_ - 1; done += kColumns) {
        double entry[kColumns];
#pragma unroll
        for (int c = 0; c < kColumns; ++c) {
          const int j = first + (done + c) * step;
          entry[c] = (k - j) * step > 0 ? row[j * n_] : 0;
        }
#pragma unroll
        for (int c = 0; c < kColumns; ++c) {
          if (done + c >= n_ - 1) break;
          v -= entry[c] * Row::from_lane(v * inverse, first + (done + c) * step);
        }
      }
    };
    sweep(0, 1);
    sweep(n_ - 1, -1);
    Row::sync();
    if (lane < n_) side[unknown] = v * inverse;
  }

  template <class Real>
  __device__ void by_terms(double* side, double* v) const {
    solve_by_terms(
        stored_.packed, packed<Real>(), v, [&](int i) { return side[i]; },
        [&](int i, double value) { side[i] = value; });
  }

  __device__ void by_pivots(double* side, double* w) const {
    const double* factors = unpacked();
    Row::for_each(0, n_, [&](int k) { w[k] = side[stored_.order[k]]; });
    __syncwarp();
    for (int k = 0; k < n_; ++k) {
      const double known = w[k] * factors[k];
      const double* column = factors + stored_.lower.value_start[k];
      const int* rows = stored_.lower.indices(k);
      Row::for_each(0, stored_.lower.length(k), [&](int t) { w[rows[t]] -= column[t] * known; });
      __syncwarp();
    }
    for (int k = n_ - 1; k >= 0; --k) {
      const double* row = factors + stored_.upper.value_start[k];
      const int* columns = stored_.upper.indices(k);
      double sum = 0;
      Row::for_each(0, stored_.upper.length(k), [&](int t) { sum += row[t] * w[columns[t]]; });
      sum = Row::sum_over_group(sum);
      if (Row::leads()) side[stored_.order[k]] = w[k] = (w[k] - sum) * factors[k];
      __syncwarp();
    }
  }

  const StoredFactors& stored_;
  int n_;
  std::int64_t block_;
};

}  // namespace sungpu::cuda

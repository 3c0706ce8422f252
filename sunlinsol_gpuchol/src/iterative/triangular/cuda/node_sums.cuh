// The computation that all row-wise triangular kernels share. A group of lanes handles one *node*
// (a row, or a piece of a long row). It multiplies the node's *terms* (off-diagonal entries) by
// their unknowns, and subtracts the products from the node's right-hand side.
#pragma once

#include "factors/cuda/waiting.cuh"
#include "iterative/triangular/schedule.hpp"

namespace sungpu::cuda {

using triangular::kTermsPerLane;
static_assert(triangular::kTaskLanes == kWarp);

// A range of consecutive indices, from `first` up to but not including `end`.
struct Span {
  __host__ __device__ int size() const { return end - first; }

  int first, end;
};

// What the kernels of one solve share.
struct Substitution {
  __device__ double scale(int rank) const { return t.scale != nullptr ? t.scale[rank] : 1; }
  __device__ Span terms(int rank) const { return {t.start[rank], t.start[rank + 1]}; }
  __device__ Span strip_terms(int rank) const { return {t.start[rank], leaf_start[rank]}; }
  __device__ Span leaf_terms(int rank) const { return {leaf_start[rank], t.start[rank + 1]}; }

  triangular::ScheduleView t;

  triangular::Unknowns unknowns;
  double* solution;       // by rank
  const int* leaf_start;  // by rank: the first term that lies within the node's leaf
};

// A warp works on several consecutive nodes (rows), with `lanes` lanes for each. `rank` is the node
// that this lane works on, and `lane` is its index among that node's lanes. Lanes beyond the last
// node are `idle`. They get the last node's rank, so that their loads are valid, but they sum
// nothing.
struct LaneRole {
  __device__ LaneRole(int first, int end, int lanes_per_node) : lanes(lanes_per_node) {
    const int mine = first + (threadIdx.x % kWarp >> (__ffs(lanes) - 1));
    rank = min(mine, end - 1);
    lane = threadIdx.x & (lanes - 1);
    idle = mine >= end;
  }
  __device__ explicit LaneRole(const triangular::Task& task)
      : LaneRole(task.first, task.end, task.key.lanes()) {}

  __device__ bool leads() const { return lane == 0 && !idle; }

  int rank, lane, lanes;
  bool idle;
};

// The next few off-diagonal entries (terms) that a lane will multiply, held in registers.
struct Terms {
  static constexpr int kNoColumn = -1;

  __device__ Terms(const triangular::ScheduleView& t, int first, int end, int lanes) {
#pragma unroll
    for (int j = 0; j < kTermsPerLane; ++j) {
      const int term = first + j * lanes;
      column[j] = term < end ? __ldg(t.column + term) : kNoColumn;
      value[j] = term < end ? __ldg(t.value + term) : 0;
    }
  }

  // Returns `sum` minus the products of these values with their unknowns. fetch(column, x) must
  // load the unknown of column[j] into x[j], and must leave x[j] unchanged if column[j] is
  // kNoColumn.
  template <class Fetch>
  __device__ double subtracted_from(double sum, const Fetch& fetch) const {
    double x[kTermsPerLane] = {};
    fetch(column, x);
#pragma unroll
    for (int j = 0; j < kTermsPerLane; ++j) sum -= value[j] * x[j];
    return sum;
  }

  int column[kTermsPerLane];
  double value[kTermsPerLane];
};

// Computes `right_side` minus the products of a range of a row's entries (terms) with their
// unknowns. The row's lanes share the terms. The constructor loads the first kTermsPerLane terms of
// each lane. Most rows have no more than that, so total() usually has to fetch only the unknowns.
class Remainder {
 public:
  __device__ Remainder(const triangular::ScheduleView& t, const LaneRole& role, double right_side,
                       Span terms)
      : first_(role.idle ? terms.end : terms.first + role.lane),
        end_(terms.end),
        lanes_(role.lanes),
        right_side_(role.lane == 0 ? right_side : 0),
        ahead_(t, first_, end_, lanes_) {}

  // The whole warp must call this, and makes each call of `fetch` together. All lanes of a node get
  // that node's result.
  template <class Fetch>
  __device__ double total(const triangular::ScheduleView& t, const Fetch& fetch) const {
    double sum = ahead_.subtracted_from(right_side_, fetch);
    const int stride = kTermsPerLane * lanes_;
    for (int k = first_ + stride; __any_sync(kWholeWarp, k < end_); k += stride) {
      sum = Terms(t, k, end_, lanes_).subtracted_from(sum, fetch);
    }
#pragma unroll
    for (int step = 1; step < kWarp; step *= 2) {
      if (step == lanes_) break;
      sum += __shfl_xor_sync(kWholeWarp, sum, step);
    }
    return sum;
  }

 private:
  int first_, end_, lanes_;
  double right_side_;
  Terms ahead_;
};

// Fetches unknowns that have already been computed.
struct Known {
  __device__ void operator()(const int* column, double* x) const {
#pragma unroll
    for (int j = 0; j < kTermsPerLane; ++j) {
      if (column[j] != Terms::kNoColumn) x[j] = unknowns[column[j] - first];
    }
  }

  const double* unknowns;
  int first = 0;  // the rank of unknowns[0]
};

// Fetches unknowns that the running kernel may not have published yet, and waits for them. The
// whole warp must call it, and leaves together, for the reason that await() gives.
struct Awaited {
  __device__ void operator()(const int* column, double* x) const {
#pragma unroll
    for (int j = 0; j < kTermsPerLane; ++j) {
      if (column[j] != Terms::kNoColumn) x[j] = unset_value();
    }
    unsigned highest = 0;
    do {
      highest = 0;
#pragma unroll
      for (int j = 0; j < kTermsPerLane; ++j) load_if_unset(x[j], unknowns + column[j]);
#pragma unroll
      for (int j = 0; j < kTermsPerLane; ++j)
        highest = max(highest, static_cast<unsigned>(__double2hiint(x[j])));
    } while (__any_sync(kWholeWarp, highest == static_cast<unsigned>(kUnset)));
  }

  double* unknowns;
};

}  // namespace sungpu::cuda

// Factors a group of sparse, symmetric blocks in shared memory, by Cholesky or LDL^T.
//
// Thread block: one group; see program.cuh. Its first warp measures the factors, while the others
//               write them out in the layout of batched/cuda/mirrored/layout.hpp.
// Surplus:      the last block of the batch stands in for those that its group lacks.
#pragma once

#include "batched/cuda/groups/program.cuh"
#include "batched/cuda/mirrored/packing.cuh"
#include "core/cuda/staging.cuh"
#include "factors/cuda/measures.cuh"
#include "factors/mirror_pair.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/symmetric_sums.hpp"

namespace sungpu::cuda::groups {

inline constexpr int kMostThreads = 256;

// Where an entry of the matrix comes from, and its place among the factors.
struct OffDiagonal {
  MirrorPair pair;
  int place;
};

struct GroupTables {
  Layout layout;
  int threads;
  int look_ahead;  // how many blocks lie between a group and the one that it prefetches
  int pairs, longest_row;
  const Source* diagonals;  // for each pivot
  const OffDiagonal* off_diagonals;
  const int* order;
  Program factor;
  Program sizes, growth;  // only for LDL^T
  mirrored::LayoutView packed;
};

template <int Blocks, bool Cholesky>
class GroupFactoriser {
 public:
  // `faults` is shared memory for the status that each block's values alone decide, if any.
  __device__ GroupFactoriser(const GroupTables& tables, const MatrixView& a, int blocks,
                             double* group, int* faults)
      : tables_(tables),
        layout_{Blocks, tables.layout.entries, tables.layout.n,
                Cholesky ? 1 : symbolic::kSumVectors},
        a_(a),
        first_(std::int64_t{blockIdx.x} * Blocks),
        count_(min(Blocks, static_cast<int>(blocks - first_))),
        group_(group),
        faults_(faults) {}

  __device__ void factor(int blocks) const {
    if (threadIdx.x == 0) prefetch(a_.block_values(first_), count_ * a_.pattern.slots);
    if (threadIdx.x < Blocks) faults_[threadIdx.x] = INT_MAX;
    for (int k = threadIdx.x; k < layout_.doubles(); k += blockDim.x) {
      group_[k] = k >= layout_.one() * Blocks ? 1 : 0;
    }
    __syncthreads();
    load();
    const std::int64_t later = first_ + tables_.look_ahead;
    if (threadIdx.x == 0 && later + Blocks <= blocks) {
      prefetch(a_.block_values(later), Blocks * a_.pattern.slots);
    }
    if constexpr (!Cholesky) {
      run(tables_.sizes);
      for_each_pivot(blockDim.x, [&](int k) {
        at(kY, k) = at(kH, k);
        at(kW, k) = reciprocal(at(kC, k));
      });
    }
    run(tables_.factor);
  }

  __device__ void write_and_judge(FactorCheck check, std::byte* all_factors, Report report) const {
    Measures measures, bounds;
    if (threadIdx.x < kWarp) {
      Cholesky ? measure_cholesky(measures) : measure_ldlt(measures, bounds);
    } else if (own() < count_ && !write(check.single, all_factors)) {
      atomicMin(faults_ + own(), block_status::kRejected);
    }
    __syncthreads();
    int status = judge(check, combine(measures, bounds));
    if constexpr (!Cholesky) {
      // Most blocks are accepted on the bounds alone; see factors/factor_check.hpp.
      const bool settled = status == block_status::kFactored;
      if (__syncthreads_or(threadIdx.x < count_ && !settled) != 0) {
        measure_growth(measures);
        const int by_growth = judge(check, measures);
        if (!settled) status = by_growth;
      }
    }
    if (threadIdx.x >= count_) return;
    report_status(report, first_ + own(), status);
    if (status < 0 && status != block_status::kNotFinite) report.flags->unsymmetric = 1;
  }

 private:
  static constexpr symbolic::SumVector kW = symbolic::kW, kY = symbolic::kY, kC = symbolic::kC,
                                       kH = symbolic::kH;

  __device__ static int own() { return threadIdx.x % Blocks; }
  __device__ double& at(int element, int g = own()) const {
    return group_[layout_.place(element) ^ g];
  }
  __device__ double& at(symbolic::SumVector vector, int pivot, int g = own()) const {
    return at(symbolic::element_of(vector, pivot, layout_.entries, layout_.n), g);
  }

  __device__ double given(int g, Source source) const {
    return __ldg(a_.block_values(first_) + min(g, count_ - 1) * a_.pattern.slots + source.code);
  }

  __device__ void run(const Program& program) const {
    groups::run<Blocks, Cholesky>(program, group_, layout_.entries * Blocks);
  }

  // The first `threads` threads visit each pivot of each block.
  template <class Visit>
  __device__ void for_each_pivot(int threads, const Visit& visit) const {
    if (threadIdx.x >= threads) return;
#pragma unroll 4
    for (int k = threadIdx.x / Blocks; k < layout_.n; k += threads / Blocks) visit(k);
  }

  // All values are asked for before any is used, so that their loads are under way together.
  __device__ void load() const {
    for (int k = threadIdx.x; k < tables_.pairs; k += blockDim.x) {
      const auto [pair, place] = tables_.off_diagonals[k];
      double entry[Blocks], image[Blocks];
#pragma unroll
      for (int g = 0; g < Blocks; ++g) {
        entry[g] = given(g, pair.entry);
        image[g] = pair.has_image ? given(g, pair.image) : 0;
      }
#pragma unroll
      for (int g = 0; g < Blocks; ++g) {
        group_[place ^ g] = a_.scale * entry[g];
        const int status = pair.judge(a_.scale * entry[g], a_.scale * image[g]);
        if (status != block_status::kFactored) atomicMin(faults_ + g, status);
      }
    }
    for (int k = threadIdx.x; k < layout_.n; k += blockDim.x) {
      const Source source = tables_.diagonals[k];
      double entry[Blocks];
#pragma unroll
      for (int g = 0; g < Blocks; ++g) entry[g] = given(g, source);
#pragma unroll
      for (int g = 0; g < Blocks; ++g) {
        const double diagonal = at(k, g) = a_.scale * entry[g] + a_.shift;
        if constexpr (Cholesky) {
          const double size = at(kW, k, g) = sqrt(diagonal);
          if (!Measures::is_in_range(size)) atomicMin(faults_ + g, block_status::kRejected);
        }
      }
    }
  }

  __device__ bool write(bool single, std::byte* all_factors) const {
    return mirrored::pack(
        single, tables_.packed, all_factors, static_cast<int>(first_ + own()),
        (threadIdx.x - kWarp) / Blocks, (blockDim.x - kWarp) / Blocks,
        [&](mirrored::Origin origin) { return at(origin.position()) * at(origin.pivot()); },
        [&](int pivot) { return Cholesky ? at(pivot) * at(pivot) : at(pivot); });
  }

  // With positive pivots |a_ij| <= s_i s_j, so no h_i exceeds s_i times the length of its row. That
  // many times w bounds y, and y need not be computed.
  __device__ void measure_cholesky(Measures& measures) const {
    double squares = 0;
    for_each_pivot(kWarp, [&](int k) {
      measures.note_sign(k, at(k));
      squares += at(kW, k) * at(kW, k);
    });
    measures.note_growth(1, 1);
    measures.condition = Measures::kept(tables_.longest_row * squares);
  }

  __device__ void measure_ldlt(Measures& measures, Measures& bounds) const {
    for_each_pivot(kWarp, [&](int k) {
      const double diagonal = a_.scale * given(own(), tables_.diagonals[k]) + a_.shift;
      const double term = at(kY, k) * fabs(at(k)) * at(kW, k);
      measures.note_size(reciprocal(at(kC, k)));
      measures.note_size(at(kH, k));
      measures.note_pivot(at(k), diagonal, false);
      measures.condition += Measures::kept(term);
      bounds.bound_growth(at(kY, k) * reciprocal(at(kH, k)), at(kW, k) * at(kC, k), term);
    });
  }

  // The plain growth is the growth with c = 1, and so with h = s.
  __device__ void measure_growth(Measures& measures) const {
#pragma unroll 1
    for (int plain = 0; plain < 2; ++plain) {
      for_each_pivot(blockDim.x, [&](int k) {
        if (plain == 1) {
          at(kH, k) = reciprocal(at(kC, k));
          at(kC, k) = 1;
        }
        at(kY, k) = at(kC, k);
        at(kW, k) = 0;
      });
      run(tables_.growth);
      for_each_pivot(kWarp, [&](int k) {
        const double growth = (at(kW, k) + at(kY, k) / fabs(at(k))) / at(kH, k);
        measures.note_growth(plain == 0 ? growth : 0, plain == 1 ? growth : 0);
      });
      __syncthreads();
    }
  }

  // Returns the status of this thread's block, which only the first warp can know.
  __device__ int judge(FactorCheck check, Measures measures) const {
    if (threadIdx.x >= kWarp) return block_status::kFactored;
    for (int step = Blocks; step < kWarp; step *= 2) measures = with_other_lane(measures, step);
    const int fault = faults_[own()];
    measures.reject_unless(fault != block_status::kRejected);
    return fault < 0 ? fault : check.judge(measures, tables_.order, layout_.n);
  }

  const GroupTables& tables_;
  Layout layout_;
  const MatrixView& a_;
  std::int64_t first_;
  int count_;
  double* group_;
  int* faults_;
};

template <int Blocks, bool Cholesky>
__global__ void __launch_bounds__(kMostThreads)
    factor_group(const __grid_constant__ GroupTables tables, const __grid_constant__ MatrixView a,
                 int blocks, FactorCheck check, std::byte* all_factors, Report report) {
  extern __shared__ __align__(16) double group[];
  __shared__ int faults[Blocks];
  const GroupFactoriser<Blocks, Cholesky> factoriser(tables, a, blocks, group, faults);
  factoriser.factor(blocks);
  factoriser.write_and_judge(check, all_factors, report);
}

}  // namespace sungpu::cuda::groups

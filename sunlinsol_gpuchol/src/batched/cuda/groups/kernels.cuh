// Factors and solves a group of sparse, positive definite blocks in shared memory; see pieces.hpp.
//
// Thread block: one group. Thread t is the part of worker t / Blocks for block t % Blocks.
// Memory:       a group's factors are stored as they lie in shared memory, and move by one copy.
#pragma once

#include "batched/cuda/groups/pieces.hpp"
#include "core/cuda/staging.cuh"
#include "factors/cuda/measures.cuh"
#include "factors/mirror_pair.hpp"
#include "factors/right_hand_sides.hpp"
#include "matrix/matrix.hpp"

namespace sungpu::cuda::groups {

inline constexpr int kMostThreads = 256;

struct Program {
  int length;  // in stretches, without the spare ones
  const Stretch* stretches;
  const Piece* pieces;
};

// Where an entry of the matrix comes from, and its place among the factors.
struct Diagonal {
  Source source;
  int place;
};
struct OffDiagonal {
  MirrorPair pair;
  int place;
};

struct GroupTables {
  Layout layout;
  int threads;
  int look_ahead;  // how many blocks lie between a group and the one that it prefetches
  int pairs, longest_row;
  unsigned inverse_n;  // 2^32 / n rounded up, which divides any index of a group by n; so n > 1
  const Diagonal* diagonals;  // for each unknown
  const OffDiagonal* off_diagonals;
  const int* order;
  Program factor, solve;
};

// A table's element is fetched as whole words, so that it takes one load and few registers.
template <class Element, class Words>
__device__ Element from_words(const Words& words) {
  static_assert(sizeof(Element) == sizeof(Words));
  Element element;
  memcpy(&element, &words, sizeof element);
  return element;
}

// The two doubles of one block at a pair of places. Decoding lies between a barrier and the round's
// loads, so it is cut to three instructions: one XOR for both halves, and a dot product for each.
struct Operands {
  __device__ Operands(double* group, int block, Places places)
      : first(at(group, places ^ block * 0x10001U, sizeof(double))),
        second(at(group, places ^ block * 0x10001U, sizeof(double) << 8)) {}

  __device__ static double& at(double* group, Places places, unsigned weights) {
    return *reinterpret_cast<double*>(reinterpret_cast<char*>(group) +
                                      __dp2a_lo(places, weights, 0U));
  }

  double &first, &second;
};

// In a factorisation the vector is the border w of factors/factor_check.hpp, over the roots of the
// pivots. Its products are added in absolute value, and their second operands are never negative.
template <bool Factorises>
__device__ void apply(const Piece& piece, double* group, int block, int place_of_vector) {
  const int target_place = piece.target_and_scale & 0xffff;
  const int sign = Factorises && target_place >= place_of_vector ? INT_MIN : 0;
  const auto [target, own_scale] = Operands(group, block, piece.target_and_scale);
  const double scale = own_scale;
  double sum = target;
#pragma unroll
  for (const Places product : piece.products) {
    const auto [entry, other] = Operands(group, block, product);
    sum -= __hiloint2double(__double2hiint(entry) | sign, __double2loint(entry)) * other;
  }
  const bool is_pivot = Factorises && piece.target_and_scale >> 16 == target_place;
  target = is_pivot ? rsqrt(sum) : sum * scale;
}

// Runs a program once begin() has made the group ready. A stretch's pieces are fetched while the
// one before it is applied, so that no round waits for memory.
template <int Blocks, bool Factorises, class Begin>
__device__ void run(const Program& program, double* group, int place_of_vector,
                    const Begin& begin) {
  struct Share {
    uint4 pieces[Stretch::kRounds];
    bool has_piece[Stretch::kRounds];
  };
  const int worker = threadIdx.x / Blocks;
  const auto share_of = [&](Stretch stretch) {
    Share share;
    const auto* piece =
        reinterpret_cast<const uint4*>(program.pieces) + stretch.first_piece + worker;
#pragma unroll
    for (int round = 0; round < Stretch::kRounds; ++round) {
      share.has_piece[round] = worker < stretch.pieces[round];
      if (share.has_piece[round]) share.pieces[round] = __ldg(piece);
      piece += stretch.pieces[round];
    }
    return share;
  };
  const auto stretch_at = [&](int k) {
    return from_words<Stretch>(__ldg(reinterpret_cast<const uint2*>(program.stretches) + k));
  };

  Share next = share_of(stretch_at(0));
  Stretch after_next = stretch_at(1);
  begin();
  for (int k = 0; k < program.length; ++k) {
    const Share share = next;
    next = share_of(after_next);
    after_next = stretch_at(k + 2);
#pragma unroll
    for (int round = 0; round < Stretch::kRounds; ++round) {
      if (share.has_piece[round]) {
        apply<Factorises>(from_words<Piece>(share.pieces[round]), group, threadIdx.x % Blocks,
                          place_of_vector);
      }
      __syncthreads();
    }
  }
}

template <int Blocks>
__device__ void set_constants(Layout layout, double* group) {
  if (threadIdx.x >= Blocks) return;
  group[layout.zero() * Blocks + threadIdx.x] = 0;
  group[layout.one() * Blocks + threadIdx.x] = 1;
}

// Loads the blocks from `first` on, and starts the border from the roots of their diagonals. The
// last block of the batch also stands in for those that its group lacks. faults[g] is lowered to
// the status that block g's values alone decide, if there is one.
template <int Blocks>
__device__ void load(const GroupTables& tables, Layout layout, const MatrixView& a,
                     std::int64_t first, int count, double* group, int* faults) {
  // All values are asked for before any is used, so that their loads are under way together.
  const double* values = a.block_values(first);
  const auto value = [&](int g, Source source) {
    return __ldg(values + min(g, count - 1) * a.pattern.slots + source.code);
  };
  for (int k = threadIdx.x; k < tables.pairs; k += blockDim.x) {
    const auto [pair, place] = tables.off_diagonals[k];
    double entry[Blocks], image[Blocks];
#pragma unroll
    for (int g = 0; g < Blocks; ++g) {
      entry[g] = value(g, pair.entry);
      image[g] = pair.has_image ? value(g, pair.image) : 0;
    }
#pragma unroll
    for (int g = 0; g < Blocks; ++g) {
      group[place ^ g] = a.scale * entry[g];
      const int status = pair.judge(a.scale * entry[g], a.scale * image[g]);
      if (status != block_status::kFactored) atomicMin(faults + g, status);
    }
  }
  for (int i = threadIdx.x; i < layout.n; i += blockDim.x) {
    const auto [source, place] = tables.diagonals[i];
    double entry[Blocks];
#pragma unroll
    for (int g = 0; g < Blocks; ++g) entry[g] = value(g, source);
#pragma unroll
    for (int g = 0; g < Blocks; ++g) {
      const double size = sqrt(group[place ^ g] = a.scale * entry[g] + a.shift);
      group[layout.place(layout.entries + i) ^ g] = size;
      if (!Measures::is_in_range(size)) atomicMin(faults + g, block_status::kRejected);
    }
  }
}

// One warp judges the group's factors. With positive pivots |a_ij| <= s_i s_j, so no h_i exceeds
// s_i times the length of its row. That many times w bounds y, and y need not be computed.
template <int Blocks>
__device__ int judge(const GroupTables& tables, Layout layout, const double* group,
                     FactorCheck check, int fault) {
  const int g = threadIdx.x % Blocks;
  Measures measures;
  double squares = 0;
#pragma unroll 4
  for (int k = threadIdx.x / Blocks; k < layout.n; k += kWarp / Blocks) {
    measures.note_sign(k, group[layout.place(k) ^ g]);
    const double border = group[layout.place(layout.entries + k) ^ g];
    squares += border * border;
  }
  for (int step = Blocks; step < kWarp; step *= 2) {
    int& pivot = measures.first_not_positive;
    pivot = min(pivot, __shfl_xor_sync(kWholeWarp, pivot, step));
    squares += __shfl_xor_sync(kWholeWarp, squares, step);
  }
  measures.note_growth(1, 1);
  measures.condition = Measures::kept(tables.longest_row * squares);
  measures.reject_unless(fault != block_status::kRejected);
  return fault < 0 ? fault : check.judge(measures, tables.order, layout.n, false);
}

template <int Blocks>
__global__ void __launch_bounds__(kMostThreads)
    factor_group(const __grid_constant__ GroupTables tables, const __grid_constant__ MatrixView a,
                 int blocks, FactorCheck check, double* all_factors, Report report) {
  extern __shared__ __align__(16) double shared[];
  __shared__ int faults[Blocks];
  const Layout layout{Blocks, tables.layout.entries, tables.layout.n};
  const std::int64_t first = std::int64_t{blockIdx.x} * Blocks;
  const int count = min(Blocks, static_cast<int>(blocks - first));
  double* factors = all_factors + first * layout.entries;
  double* group = address_in(shared, factors);

  if (threadIdx.x == 0) prefetch(a.block_values(first), count * a.pattern.slots);
  if (threadIdx.x < Blocks) faults[threadIdx.x] = INT_MAX;
  for (int k = threadIdx.x; k < layout.entries * Blocks; k += blockDim.x) group[k] = 0;
  set_constants<Blocks>(layout, group);
  __syncthreads();
  load<Blocks>(tables, layout, a, first, count, group, faults);
  const std::int64_t later = first + tables.look_ahead;
  if (threadIdx.x == 0 && later + Blocks <= blocks) {
    prefetch(a.block_values(later), Blocks * a.pattern.slots);
  }
  run<Blocks, true>(tables.factor, group, layout.entries * Blocks, [] { __syncthreads(); });

  if (threadIdx.x < kWarp) {
    const int status = judge<Blocks>(tables, layout, group, check, faults[threadIdx.x % Blocks]);
    if (threadIdx.x < count) report_status(report, first + threadIdx.x, status);
    if (status < 0 && status != block_status::kNotFinite) report.flags->unsymmetric = 1;
  }
  unstage(factors, shared, layout.entries * Blocks);
}

template <int Blocks>
__global__ void __launch_bounds__(kMostThreads)
    solve_group(const __grid_constant__ GroupTables tables, BatchShape shape,
                const double* __restrict__ all_factors, const int* __restrict__ statuses,
                const __grid_constant__ RightHandSides sides) {
  extern __shared__ __align__(16) double shared[];
  __shared__ int own_statuses[Blocks];
  const Layout layout{Blocks, tables.layout.entries, tables.layout.n};
  const std::int64_t first = std::int64_t{blockIdx.x} * Blocks;
  const int count = min(Blocks, static_cast<int>(shape.blocks - first));
  const double* factors = all_factors + first * layout.entries;
  const Stage stage(shared, factors, layout.entries * Blocks);
  double* group = address_in(shared, factors);
  set_constants<Blocks>(layout, group);
  if (threadIdx.x < count) {
    __pipeline_memcpy_async(own_statuses + threadIdx.x, statuses + first + threadIdx.x,
                            sizeof(int));
  }

  // Calls visit(g, an unknown on the chip, its index in a vector), with neighbouring threads at
  // neighbouring indices.
  const auto for_each_unknown = [&](const auto& visit) {
    if (!shape.unknown_major) {
      for (int k = threadIdx.x; k < count * layout.n; k += blockDim.x) {
        const int g = __umulhi(k, tables.inverse_n), i = k - g * layout.n;
        visit(g, group[layout.place(layout.entries + i) ^ g], first * layout.n + k);
      }
    } else if (const int g = threadIdx.x % Blocks; g < count) {
      for (int i = threadIdx.x / Blocks; i < layout.n; i += blockDim.x / Blocks) {
        visit(g, group[layout.place(layout.entries + i) ^ g], shape.at(first + g, i));
      }
    }
  };
  for (int side = 0; side < sides.count; ++side) {
    const double* b = sides.sides[side].b;
    double* x = sides.sides[side].x;
    for_each_unknown([&](int, double& own, std::int64_t index) {
      __pipeline_memcpy_async(&own, b + index, sizeof own);
    });
    run<Blocks, false>(tables.solve, group, 0, [&] {
      stage.await();
      const std::int64_t later = first + tables.look_ahead;
      if (threadIdx.x != 0 || later + Blocks > shape.blocks) return;
      if (side == 0) prefetch(all_factors + later * layout.entries, Blocks * layout.entries);
      if (!shape.unknown_major) prefetch(b + later * layout.n, Blocks * layout.n);
    });
    for_each_unknown(
        [&](int g, double own, std::int64_t index) { deliver(own_statuses[g], own, x + index); });
  }
}

}  // namespace sungpu::cuda::groups

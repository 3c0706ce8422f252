// The tables that describe a plan to the kernels for a sparse head and a dense tail.
#pragma once

#include <cassert>
#include <type_traits>

#include "batched/cuda/head_tail/packed_layout.hpp"
#include "batched/cuda/head_tail/sparse_sums.hpp"
#include "batched/cuda/positions.cuh"
#include "core/buffer.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/head_tail.hpp"

namespace sungpu::cuda {

// A block's workspace is in shared memory if it fits there, and positions then take 16 bits.
// Otherwise it is in device memory, and they take 32.
template <class Index>
inline constexpr bool kWorkspaceOnChip = std::is_same_v<Index, std::uint16_t>;

// A PackedLayout on the device.
struct PackedTables {
  void build(const symbolic::Plan& plan, TableUpload& upload);

  template <class Real>
  __host__ __device__ int length() const {
    return multipliers + (sizeof(Real) == sizeof(float) ? 2 : 1) * n;
  }

  int n, multipliers, chunks;
  const int* pivot_of;
  const PackedQuad* terms;
  const int* chunk_start;
  const PositionsOf<std::uint32_t>* origin;  // arranged by in_runs()
  const Positions* row;                      // arranged by in_runs()
};

// The number of pivots in a panel, which is one product on the tensor cores.
inline constexpr int kPanelPivots = 4;

// An element of `panel_columns` starts with up to four positions in U, one for each pair of the
// tile's columns. The positions of the pivot, of its y and of its w follow at these indices.
inline constexpr int kPanelPivotIndex = 4, kPanelYIndex = 5, kPanelWIndex = 6;

inline constexpr int kUpdatesForEachThread = 2;

// A SumTerm that is encoded in one word. If the workspace is in shared memory, the word has enough
// bits to store both numbers as offsets in bytes, which halves the address arithmetic.
template <class Index>
struct SumWord {
  static constexpr int kScale = kWorkspaceOnChip<Index> ? sizeof(double) : 1;
  static constexpr unsigned kIndices = PackedTerm::kMostUnknowns * kScale;

  template <class Weight>
  static SumWord of(SumTerm term) {
    assert(term.index * kScaleOf<Weight> < kIndices);
    assert(std::uint64_t{kIndices} * kScale * term.position <= UINT32_MAX);
    return {term.position * kScale * kIndices + term.index * kScaleOf<Weight>};
  }

  __device__ double value_in(const double* values) const { return at(values, word / kIndices); }

  template <class Weight>
  __device__ Weight weight_in(const Weight* weights) const {
    return at(weights, word % kIndices);
  }

  template <class T>
  static constexpr unsigned kScaleOf = kWorkspaceOnChip<Index> ? sizeof(T) : 1;

  template <class T>
  __device__ static T at(const T* array, unsigned scaled) {
    const auto* bytes = reinterpret_cast<const char*>(array);
    return *reinterpret_cast<const T*>(bytes + scaled * unsigned{sizeof(T) / kScaleOf<T>});
  }

  std::uint32_t word;
};

// A SparseSumLayout on the device.
struct SparseSums {
  static constexpr int kTermsInQuad = 4;
  static constexpr int kQuads = SparseSumLayout::kTermsInStep / kTermsInQuad;

  int steps;
  const uint4* terms;  // [step][quad][thread], as SumWords
  const SumEnd* ends;  // [step][thread]
};

// The positions that follow a block's factors in its workspace: first a zero, and then the border,
// ordered by rank. While the tail is eliminated, its part of the border is in registers, and the
// LaneTile uses that part's memory to pass values between warps.
struct WorkspaceLayout {
  static WorkspaceLayout of(const symbolic::Plan& plan, int edge, int tile);

  int zero, border, tail_border, end;
};

// The tables of the factorisation. They hold positions in the workspace, which starts with the
// plan's layout. An absent entry, padding and an idle thread all get the position `workspace.zero`,
// which holds zero.
template <class Index>
struct HeadTailTables {
  using Positions = PositionsOf<Index>;

  // An entry that has no slot, or several.
  struct Irregular {
    int entry, position;
  };

  // Builds the tables for a tail of edge * tile pivots, and for edge * edge threads.
  void build(const symbolic::Plan& plan, const PatternView& pattern, int edge, int tile,
             TableUpload& upload);

  int n;
  WorkspaceLayout workspace;
  const int* order;
  const int* pivot_of_rank;

  const Positions* slot_position;  // the position of each slot, arranged by in_runs()
  int irregular_count;
  const Irregular* irregular;

  // The updates of the head, as [step][thread]. For each of a thread's updates, the element holds
  // the target and then the three operands.
  int head_steps;
  const Positions* head;

  // The head's pivots that reach the tail, in panels, and arranged as the tensor cores take their
  // operands.
  int panels;

  // Positions in L, as [panel][lane's row][pivot]. An element covers the rows of the lane's tile.
  const Positions* panel_rows;

  // Positions in U, as [panel][group of four columns of lanes][lane of a warp]. An element covers
  // the pairs of columns of the tile.
  const Positions* panel_columns;

  int tail_size;

  // The positions of the tail's square, as [row of the lane's tile][lane]. An element covers the
  // columns of the tile.
  const Positions* square;

  // The sums that the check computes, numbered by rank. The rows of L and of U include the
  // diagonal.
  SparseSums columns_of_a, rows_of_a, rows_of_u, rows_of_l;
};

}  // namespace sungpu::cuda

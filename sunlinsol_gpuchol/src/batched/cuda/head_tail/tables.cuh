// What the kernels for a head and a tail know of a plan.
#pragma once

#include <type_traits>

#include "batched/cuda/head_tail/packed_layout.hpp"
#include "batched/cuda/head_tail/sparse_sums.hpp"
#include "batched/cuda/positions.cuh"
#include "core/buffer.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/head_tail.hpp"

namespace sungpu::cuda {

// The room is in shared memory where it fits, and then positions take 16 bits.
template <class Index>
inline constexpr bool kWorkspaceOnChip = std::is_same_v<Index, std::uint16_t>;

// A StreamLayout on the device.
struct StreamTables {
  void build(const symbolic::Plan& plan, TableUpload& upload);

  template <class Real>
  __host__ __device__ int length() const {
    return multipliers + (sizeof(Real) == sizeof(float) ? 2 : 1) * n;
  }

  int n, multipliers, chunks;
  const int* pivot_of;
  const StreamQuad* terms;
  const int* chunk_start;
  const PlacesOf<std::uint32_t>* origin;  // in runs
  const Places* row;                      // in runs
};

// The pivots of one product on the tensor cores.
inline constexpr int kPanelPivots = 4;

// Where a panel's column Places hold their pivot, its y and its w, after at most four pairs of
// tiles.
inline constexpr int kPanelPivotPlace = 4, kPanelYPlace = 5, kPanelWPlace = 6;

inline constexpr int kUpdatesForEachThread = 2;

// A SumTerm in one word. Positions on the chip leave enough bits to store both of its numbers as
// offsets in bytes, which halves the arithmetic on addresses.
template <class Index>
struct PackedTerm {
  static constexpr int kScale = kWorkspaceOnChip<Index> ? sizeof(double) : 1;
  static constexpr unsigned kIndices = StreamTerm::kMostUnknowns * kScale;

  template <class Weight>
  static PackedTerm of(SumTerm term) {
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

// A LineSumLayout on the device.
struct LineSums {
  static constexpr int kTermsInQuad = 4;
  static constexpr int kQuads = LineSumLayout::kTermsInStep / kTermsInQuad;

  int steps;
  const uint4* terms;  // [step][quad][thread], as PackedTerms
  const SumEnd* ends;  // [step][thread]
};

// The positions that follow a block's factors: a zero, and the border by rank. The tail's part of
// the border is in registers during its elimination, so its place then serves the LaneTile for
// exchanges.
struct WorkspaceLayout {
  static WorkspaceLayout of(const symbolic::Plan& plan, int side, int tile);

  int zero, border, tail_border, end;
};

// These tables hold positions in the plan's layout. One more position follows that layout and holds
// zero: it stands for all that is absent, padding or idle.
template <class Index>
struct HeadTailTables {
  using Places = PlacesOf<Index>;

  // An entry that has no slot, or several.
  struct Irregular {
    int entry, position;
  };

  // For a tail of side x tile pivots, on side x side threads.
  void build(const symbolic::Plan& plan, const PatternView& pattern, int side, int tile,
             TableUpload& upload);

  int n;
  WorkspaceLayout workspace;
  const int* order;
  const int* pivot_of_rank;

  const Places* slot_position;  // in runs
  int irregular_count;
  const Irregular* irregular;

  // [step][thread]: for each of its updates, the target and the three operands.
  int head_steps;
  const Places* head;

  // The head's pivots that reach the tail, as fragments for the tensor cores.
  int panels;
  const Places* panel_rows;     // [panel][lane's row][pivot]: of L, over the tiles
  const Places* panel_columns;  // [panel][4 lanes' columns][lane of a warp]: of U, over tile pairs

  int tail_size;
  const Places* square;  // [row of the lane's tile][lane], over the columns of the tile

  // For the check, by rank. The rows of L and of U include the diagonal.
  LineSums columns_of_a, rows_of_a, rows_of_u, rows_of_l;
};

}  // namespace sungpu::cuda

// The tables that describe a plan to the kernels for a sparse head and a dense tail.
#pragma once

#include <cassert>
#include <type_traits>

#include "batched/cuda/head_tail/sparse_sums.hpp"
#include "batched/cuda/idioms.cuh"
#include "batched/cuda/packed_tables.cuh"
#include "batched/cuda/positions.cuh"
#include "core/buffer.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/head_tail.hpp"

namespace sungpu::cuda {

// A block's workspace is in shared memory if it fits there, and the tables then hold 16-bit indices
// into it. Otherwise its first part *spills* into device memory, and the indices have 32 bits.
// The type `Index` therefore tells where the workspace is.
template <class Index>
inline constexpr bool kWorkspaceOnChip = std::is_same_v<Index, std::uint16_t>;

// The number of pivots in a *panel*, which is a group of pivots whose updates the tensor cores
// apply in one matrix product.
inline constexpr int kPanelPivots = 4;

// An element of `HeadTailTables::panel_columns` holds eight positions. The first four are positions
// in U, one for each pair of the tile's columns. These constants say which of the remaining four
// locate the pivot, its y and its w; see factors/factor_check.hpp.
inline constexpr int kPanelPivotIndex = 4, kPanelYIndex = 5, kPanelWIndex = 6;

inline constexpr int kUpdatesForEachThread = 2;

template <class Index>
class Workspace {
 public:
  __device__ Workspace(double* on_chip, double* in_memory, unsigned spilled)
      : on_chip_(on_chip), upper_(on_chip - spilled), lower_(in_memory), spilled_(spilled) {
    // The compiler would otherwise derive both addresses anew for every access.
    if constexpr (!kWorkspaceOnChip<Index>) asm("" : "+l"(upper_), "+l"(lower_));
  }

  __device__ double& operator[](unsigned position) const {
    if constexpr (kWorkspaceOnChip<Index>) return on_chip_[position];
    return (position < spilled_ ? lower_ : upper_)[position];
  }

  // Returns (*this)[positions[k]].
  __device__ double& at(const PositionsOf<Index>& positions, int k) const {
    if constexpr (kWorkspaceOnChip<Index>) {
      return located(shared_address(on_chip_), positions.words[k / 2], k % 2);
    }
    return (*this)[positions[k]];
  }

  // Returns the address of a position that is known not to spill.
  __device__ double* from(int position) const {
    return on_chip_ + (kWorkspaceOnChip<Index> ? position : position - static_cast<int>(spilled_));
  }

 private:
  double* on_chip_;
  double *upper_, *lower_;  // where position 0 would lie, in shared and in device memory
  unsigned spilled_;
};

// A SumTerm that is encoded in 32 bits. If the workspace is in shared memory, there are enough bits
// to store the term's `position` and `index` as offsets in bytes, which halves the address
// arithmetic.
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

  __device__ double value_in(const Workspace<Index>& workspace) const {
    return kWorkspaceOnChip<Index> ? at(workspace.from(0), word / kIndices)
                                   : workspace[word / kIndices];
  }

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

// Says where the parts of a block's workspace start, in doubles. The matrix's values come first, in
// the caller's order, so that one copy loads them. Their diagonal then moves to `diagonal`, in the
// order of the ranks. The fill takes the places that it leaves, and those after the values. One
// zero follows the diagonal. From `border` on, there is one symbolic::BorderEntry for each pivot:
// first those of the head, and from `tail_border` on those of the tail. While the tail is
// eliminated, its BorderEntry values are in registers, so LaneTile uses their memory to pass values
// between warps.
struct WorkspaceLayout {
  static WorkspaceLayout of(const symbolic::Plan& plan, const PatternView& pattern, int edge,
                            int tile, bool on_chip);

  // The doubles of shared memory that the whole would take, with one to align the copy.
  int values() const { return end + 1; }

  __host__ __device__ int position_of(int slot) const { return slot + (skewed ? slot >> 5 : 0); }

  // Whether the values have a gap after every 32. In a full block of 96 or 128 unknowns, all
  // entries of a column would otherwise lie in one bank.
  bool skewed;
  static constexpr int kLeastTailToSkew = 64;  // Smaller full blocks go to the tile kernels.

  int diagonal, zero, border, tail_border, end;
  int spilled;  // how many positions lie in device memory
};

// The limit on the size of a workspace, so that a SumWord can hold any position.
inline constexpr int kMostPositions = 1 << (32 - PackedTerm::kUnknownBits);

// The tables of the factorisation. They hold positions in a block's workspace. They use the
// position `workspace.zero` for absent entries, for padding, and for threads that have no work.
template <class Index>
struct HeadTailTables {
  using Positions = PositionsOf<Index>;

  // An entry that does not have exactly one stored value. It is either an implicit diagonal entry,
  // or one that the caller's pattern lists several times.
  struct Irregular {
    int entry, position;
    bool on_diagonal;
  };

  // Builds the tables for a tail of edge * tile pivots, and for edge * edge threads.
  // At most `values_on_chip` doubles of the workspace will lie in shared memory.
  void build(const symbolic::Plan& plan, const PatternView& pattern, int edge, int tile,
             int values_on_chip, TableUpload& upload);

  int n;
  WorkspaceLayout workspace;
  const int* order;
  const int* rank_of_unknown;

  const int* loaded_diagonal;  // where the copy puts each rank's entry, or -1 if that is Irregular
  int irregular_count;
  const Irregular* irregular;

  // The updates that eliminate the sparse head, as [step][thread]. All updates of one step are
  // applied at once. An element holds four positions for each of a thread's updates
  // (i, j) -= (i, k) (k, j) / (k, k), in the order in which that formula names them.
  int head_steps;
  const Positions* head;

  // The head's pivots whose row or column has an entry in the tail are grouped into `panels` panels
  // of kPanelPivots. The next two tables locate their entries, in the order in which the tensor
  // cores take their operands.
  int panels;

  // Positions in L, as [panel][lane's row][pivot]. An element holds one position for each row of
  // the lane's tile.
  const Positions* panel_rows;

  // Positions in U, as [panel][group of four columns of lanes][lane of a warp]. An element holds
  // one position for each pair of the tile's columns.
  const Positions* panel_columns;

  int tail_size;

  // The positions of the dense tail's entries, as [row of the lane's tile][lane]. An element holds
  // one position for each column of the tile.
  const Positions* square;

  // The sums along rows and columns that HeadTailCheck computes. They are numbered by the ranks of
  // symbolic/head_tail.hpp. The rows of L and of U include the diagonal.
  SparseSums columns_of_a, rows_of_a, rows_of_u, rows_of_l;

  // The next three tables are arranged by in_runs(). For each multiplier of `packed`, they hold the
  // position of the entry that it comes from, and the ranks of that entry's column and row.
  PackedTables packed;
  const Positions* origin;
  const PositionsOf<std::uint16_t>*origin_column, *origin_row;
};

}  // namespace sungpu::cuda

// The result of analysing a pattern: all that a back end needs to factor and solve with it.
//
// With rows and columns in pivot order, a block is factored as  A = (D + L) D^-1 (D + U),  where D
// holds the pivots and L and U are strictly triangular and unscaled. If A is symmetric, U is L^T
// and shares its storage. So LU, LDL^T and Cholesky have the same layout, and the same forward and
// backward sweeps.
//
// A block's factors are one array without padding: 1/D, then the columns of L, then the rows of U.
// A *position* is an index into that array. A *supernode* is a range of pivots in which each column
// of L has the same row indices as the previous column, except for that column's first index. The
// same holds for the rows of U. All columns of a supernode can therefore share one list of indices,
// and so can its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/serial.hpp"
#include "symbolic/front_tree.hpp"
#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

// A definite plan is a symmetric one that serves only Cholesky, for which some kernels differ.
enum class Symmetry { general, symmetric, definite };

// The use that a plan is for. Both back ends prefer an order with little fill. But a GPU is very
// slow on a tall elimination tree, such as that of a tridiagonal matrix, so a plan for the GPU
// accepts more fill to get a short tree. A short run on the CPU may not repay the search for the
// best order, and accepts more fill to get a quick analysis.
struct Target {
  // This many factorisations repay any analysis, so all longer runs share one plan.
  static constexpr int kLongRun = 1024;

  static const Target cpu, gpu;  // both for a long run

  bool operator==(Target other) const {
    return is_gpu == other.is_gpu && factorisations == other.factorisations;
  }

  bool is_gpu;
  int factorisations;  // of one block each
};

inline constexpr Target Target::cpu{false, kLongRun}, Target::gpu{true, kLongRun};

// The pattern of L by columns, or the pattern of U by rows. indices(k) lists the row indices in
// column k of L, or the column indices in row k of U.
struct Triangle {
  // Where the values of each column (or row) start in a block's factors. One more element marks the
  // end of the last column.
  std::vector<std::int64_t> value_start;
  // Where the indices of each column (or row) start in `index`.
  std::vector<std::int64_t> index_start;
  std::vector<int> index;  // rising within each column or row

  Indices indices(int k) const {
    const int* first = index.data() + index_start[k];
    return {first, first + (value_start[k + 1] - value_start[k])};
  }
};

struct Plan {
  static constexpr std::int64_t kNowhere = -1;

  int size() const { return static_cast<int>(order.size()); }
  bool symmetric() const { return symmetry != Symmetry::general; }
  int supernodes() const { return static_cast<int>(supernode_start.size()) - 1; }
  const Triangle& upper() const { return symmetric() ? lower : general_upper; }
  std::int64_t factor_entries() const { return upper().value_start.back(); }
  std::size_t bytes() const;

  // The mean number of entries in a column of L, counting the pivot as one of them.
  std::int64_t mean_column() const { return lower.value_start.back() / size(); }

  // The height of the elimination tree. The plan must be symmetric.
  int levels() const;

  // The offset from the start of L to the start of U in a block's factors. It is zero for a
  // symmetric plan.
  std::int64_t upper_shift() const { return upper().value_start[0] - lower.value_start[0]; }

  // Returns the position of (i, j) in a block's factors, or kNowhere if the factors do not store
  // that entry. i and j are numbers of pivots, not the caller's row and column.
  std::int64_t position(int i, int j) const;

  // Fills `entry_position`. The patterns of L and U must be complete.
  void find_entry_positions(const Graph& pattern);

  // Identifies the plan. PlanCache assigns it.
  Serial serial = Serial::none;
  Symmetry symmetry = Symmetry::general;
  // Pivot k eliminates unknown order[k].
  std::vector<int> order;
  std::vector<int> supernode_start;  // the first pivot of each supernode, then n
  Triangle lower;
  Triangle general_upper;  // empty if symmetric

  // For each entry of the pattern, the position in the factors to which its value is copied. A
  // symmetric plan reads only one triangle of the matrix, and has kNowhere for the entries of the
  // other triangle.
  std::vector<std::int64_t> entry_position;

  // The assembly tree for the multifrontal method, if the plan suits that method. In a plan with a
  // tree, the pattern of U is the transpose of the pattern of L.
  std::optional<FrontTree> tree;
};

// Chooses an order of pivots, and returns the kind of plan that should be faster: see exact_plan()
// and frontal_plan() below. The pattern must include every diagonal entry.
Plan analyse(const Graph& pattern, Symmetry symmetry, Target target);

// Like analyse() for LU, but with a given order. The order is rearranged only in ways that leave
// the value of each pivot unchanged.
Plan analyse_in_order(const Graph& pattern, const std::vector<int>& order);

// Returns an *exact* plan for this order: its factors store the pattern's entries and their fill,
// and no padding zeros.
Plan exact_plan(const Graph& pattern, Symmetry symmetry, const std::vector<int>& order);

// Returns the exact plan of a pattern that is triangular in this order. The order is kept
// unchanged.
Plan triangular_plan(const Graph& pattern, std::vector<int> order);

struct Elimination;

// Returns a *frontal* plan, which is meant for the multifrontal method. Its supernodes are relaxed:
// they store some zeros in order to be wider. `graph` is the pattern of A + A^T, and `elimination`
// must have been computed from `graph`.
Plan frontal_plan(const Graph& pattern, Symmetry symmetry, const Graph& graph,
                  const Elimination& elimination);

}  // namespace sungpu::symbolic

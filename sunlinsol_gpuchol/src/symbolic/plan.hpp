// The result of analysing a pattern: all that a back end needs to factor and solve with it.
//
// With rows and columns in pivot order, a block is factored as  A = (D + L) D^-1 (D + U),  where D
// holds the pivots and L and U are strictly triangular and unscaled. If A is symmetric, U is L^T
// and shares its storage. So LU, LDL^T and Cholesky have one layout and one pair of sweeps.
//
// A block's factors are one array without padding: 1/D, then the columns of L, then the rows of U.
// A *supernode* is a range of pivots in which each column of L has the indices of the one before
// it, less the first, and likewise each row of U. All columns of a supernode can therefore share
// one list of indices, and so can its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/serial.hpp"
#include "symbolic/front_tree.hpp"
#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

enum class Symmetry { general, symmetric };

// The back end that a plan is for. Both want little fill. But a GPU is very slow on a tall
// elimination tree, such as that of a long chain, so it accepts more fill to get a short one.
enum class Target { cpu, gpu };

// The pattern of L by columns, or that of U by rows. indices(k) is pivot k's column or row.
struct Triangle {
  std::vector<std::int64_t> value_start;  // n + 1 positions in a block's factors
  std::vector<std::int64_t> index_start;  // n positions in `index`
  std::vector<int> index;                 // rising within each column or row

  Indices indices(int k) const {
    const int* first = index.data() + index_start[k];
    return {first, first + (value_start[k + 1] - value_start[k])};
  }
};

struct Plan {
  static constexpr std::int64_t kNowhere = -1;

  int size() const { return static_cast<int>(order.size()); }
  bool symmetric() const { return symmetry == Symmetry::symmetric; }
  int supernodes() const { return static_cast<int>(supernode_start.size()) - 1; }
  const Triangle& upper() const { return symmetric() ? lower : general_upper; }
  std::int64_t factor_entries() const { return upper().value_start.back(); }
  std::size_t bytes() const;

  // The mean number of entries in a column of L, with its pivot.
  std::int64_t mean_column() const { return lower.value_start.back() / size(); }

  // The distance from the first position of L to the first of U.
  std::int64_t upper_shift() const { return upper().value_start[0] - lower.value_start[0]; }

  // Returns the position of (i, j) in a block's factors, or kNowhere if they do not store it. Both
  // indices count in pivot order.
  std::int64_t position(int i, int j) const;

  // Fills `entry_position`. The patterns of L and U must be complete.
  void find_entry_positions(const Graph& pattern);

  Serial serial = Serial::none;  // given by PlanCache
  Symmetry symmetry = Symmetry::general;
  std::vector<int> order;            // the unknown of each pivot
  std::vector<int> supernode_start;  // the first pivot of each supernode, then n
  Triangle lower;
  Triangle general_upper;  // empty if symmetric

  // The position in the factors to which each entry of the pattern is copied. A symmetric plan
  // reads only one triangle, and has kNowhere for the entries of the other.
  std::vector<std::int64_t> entry_position;

  // Only a plan that suits the multifrontal method has a tree. L and U then have the same indices.
  std::optional<FrontTree> tree;
};

// Orders the pattern, and returns an exact plan or a frontal one, whichever should be faster. The
// pattern must hold its whole diagonal.
Plan analyse(const Graph& pattern, Symmetry symmetry, Target target);

// Like analyse() for LU, but with a given order. The order is rearranged only in ways that leave
// the value of each pivot unchanged.
Plan analyse_in_order(const Graph& pattern, const std::vector<int>& order);

// Returns a plan that stores exactly the fill of this order, and no zeros.
Plan exact_plan(const Graph& pattern, Symmetry symmetry, const std::vector<int>& order);

// Returns the exact plan of a pattern that is triangular in this order. The order is kept
// unchanged.
Plan triangular_plan(const Graph& pattern, std::vector<int> order);

struct Elimination;

// Returns a plan with relaxed supernodes. `graph` is the symmetrised pattern, and `elimination`
// must have been computed from it.
Plan frontal_plan(const Graph& pattern, Symmetry symmetry, const Graph& graph,
                  const Elimination& elimination);

}  // namespace sungpu::symbolic

// The result of analysing a pattern: all that a back end needs to factor and solve with it.
//
// With rows and columns in pivot order, a block is factored as  A = (D + L) D^-1 (D + U),  where D
// holds the pivots and L and U are strictly triangular and unscaled. If A is symmetric, U is L^T
// and shares its storage. So LU, LDL^T and Cholesky have one layout and one pair of sweeps.
//
// A block's factors are one array without padding: 1/D, the columns of L, the rows of U. A *line*
// is such a column or row. A *supernode* is a run of pivots in which each line has the indices of
// the one before it, less the first. Its lines therefore end alike, and share one list of indices.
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

// What the order is for. Both want little fill; but a GPU would crawl along a tall elimination
// tree, such as a long chain's, and pays for a short one with more.
enum class Target { cpu, gpu };

// The lines of L, or of U.
struct Triangle {
  std::vector<std::int64_t> value_start;  // n + 1 positions in a block's factors
  std::vector<std::int64_t> index_start;  // n positions in `index`
  std::vector<int> index;                 // rising within a line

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

  // From the start of L to the start of U.
  std::int64_t upper_shift() const { return upper().value_start[0] - lower.value_start[0]; }

  // Where a block's factors hold (i, j), in pivot order.
  std::int64_t position(int i, int j) const;

  // Fills `entry_position`, once the lines are known.
  void place_entries(const Graph& pattern);

  Serial serial = Serial::none;  // given by PlanCache
  Symmetry symmetry = Symmetry::general;
  std::vector<int> order;            // the unknown of each pivot
  std::vector<int> supernode_start;  // the first pivot of each supernode, then n
  Triangle lower;
  Triangle general_upper;  // empty if symmetric

  // Where each entry of the pattern starts out in the factors. A symmetric plan reads one triangle,
  // and sends the other nowhere.
  std::vector<std::int64_t> entry_position;

  // Where the multifrontal method suits. L and U then have the same indices.
  std::optional<FrontTree> tree;
};

// Chooses one of the two kinds of plan below. The pattern must hold its whole diagonal.
Plan analyse(const Graph& pattern, Symmetry symmetry, Target target);

// The same for LU, with the pivots' values that this order gives.
Plan analyse_in_order(const Graph& pattern, const std::vector<int>& order);

Plan exact_plan(const Graph& pattern, Symmetry symmetry, const std::vector<int>& order);

// The same for a pattern that is a triangle in this order, which is then kept as it is.
Plan triangular_plan(const Graph& pattern, std::vector<int> order);

// The elimination is one of `graph`, the symmetrised pattern.
struct Elimination;
Plan frontal_plan(const Graph& pattern, Symmetry symmetry, const Graph& graph,
                  const Elimination& elimination);

}  // namespace sungpu::symbolic

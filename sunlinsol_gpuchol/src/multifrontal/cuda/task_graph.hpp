// The two triangular sweeps of a solve, cut into tasks for a warp each.
//
// The tree of fronts is coarsened into *nodes*. A node has consecutive pivots and a border, which
// together are its rows. It is either a *bundle*, a run of small fronts whose factors fit a warp's
// shared memory and make one task; or a single larger front, with a task for each *strip* of 32
// rows.
//
// Going forward, a node's rows start as b plus its children's *remainders*, added in a fixed order,
// and it leaves its own remainder, over its border, in a place of its own. Going backward, it reads
// its border's unknowns from its ancestors. No two tasks ever write one value, so the bits repeat.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

inline constexpr int kStrip = 32;

// A warp's shared memory, in doubles: for a strip, a padded square, a triangle and 32 unknowns.
inline constexpr int kTaskWorkspace = kStrip * (kStrip + 1) + kStrip * (kStrip - 1) / 2 + kStrip;

// Places within a bundle are 16 bits, and its table is a whole number of 8-byte words: a
// BundledFront for each front, then the bundle's row for each of their rows.
using BundleIndex = std::uint16_t;
struct alignas(8) BundledFront {
  BundleIndex pivots, rows;
  BundleIndex first_value, first_row;
};

struct alignas(16) Task {
  SUNGPU_HOST_DEVICE bool is_bundle() const { return fronts > 0; }
  SUNGPU_HOST_DEVICE int first_row() const { return first_pivot + first_border; }

  std::int64_t first_value;  // of the node's lines in L
  int node, parent;          // or kNoParent
  int first_pivot, pivots, rows;
  int first_border;  // in `border`, and among the remainders

  // Forward, how many tasks leave the node a remainder. Backward, how many tasks its parent has.
  int inputs;

  bool has_children;
  int strip;
  int fronts, values, first_word, words;  // of a bundle
};

struct TaskGraph {
  explicit TaskGraph(const symbolic::Plan& plan);

  int nodes = 0;
  std::vector<Task> forward, backward;  // each task comes after all that it waits for
  std::vector<int> border;              // pivots, node after node
  symbolic::Graph terms;                // the remainders that each row of each node adds up
  std::vector<BundleIndex> bundle_tables;
};

}  // namespace sungpu::cuda

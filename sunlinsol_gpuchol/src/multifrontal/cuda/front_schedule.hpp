// The launches of a multifrontal factorisation on the GPU, and the tables that they read.
//
// symbolic/front_tree.hpp defines fronts and their updates. A front that fits in shared memory is
// part of a *run*, whose fronts one thread block factors in order. Any other front is called
// *large*. It is stored in device memory as a square, and is factored as
// multifrontal/dense_steps.hpp describes. Runs and large fronts are factored by levels of the tree,
// the deepest level first, and one launch works on a whole level of many blocks. Each level reads
// only the updates of the level factored just before it, so the levels alternate between two halves
// of the workspace.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "matrix/pattern.hpp"
#include "multifrontal/dense_steps.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

inline constexpr int kPanelWidth = 32;

// How much work one thread block takes in each kernel of large_front.cuh.
inline constexpr int kColumnsToAssemble = 8;  // columns of a front, in assemble_fronts()
inline constexpr int kEntriesToAdd = 256;     // entries of the matrix, in add_entries()
inline constexpr int kPanelRows = 128;        // rows of L, in factor_panels()
inline constexpr int kProductTile = 64;       // rows and columns, in subtract_products()

// Returns the number of values in a front or update of `rows` rows that is stored without gaps. A
// symmetric one stores only its upper triangle.
SUNGPU_HOST_DEVICE constexpr int packed_size(int rows, bool symmetric) {
  return symmetric ? (rows * (rows + 1)) >> 1 : rows * rows;
}

// Returns the doubles of shared memory that a front needs: its values, and one inverse pivot for
// each thread.
SUNGPU_HOST_DEVICE constexpr int chip_size(int rows, int threads, bool symmetric) {
  return packed_size(rows, symmetric) + threads;
}

// Locates a front's update (the Schur complement that its parent adds up) in a block's workspace.
struct Update {
  std::int64_t offset;
  std::int64_t first_row;  // the index of the update's first row in `row_in_parent`
  int rows;
  int pitch;  // the front's leading dimension if the update lies in a large front; otherwise 0
};

struct alignas(16) FrontRecord {
  // Returns the position of L(row, pivot) in the factors. Both arguments count the front's own
  // rows, which are numbered backwards; see symbolic/front_tree.hpp.
  SUNGPU_HOST_DEVICE std::int64_t position(int row, int pivot) const {
    return origin - std::int64_t{pivot} * (pivot - 1) / 2 - row;
  }

  symbolic::Front front;
  symbolic::Range entries, children;
  std::int64_t origin;
  Update update;
};

struct SourcedEntry {
  Source source;
  int row, column;
};

// A piece of the work of one launch. It is either a run of small fronts, or one operation on one
// large front.
struct Job {
  int first_item;  // how many thread blocks the launch's earlier jobs take, for each block
  symbolic::Range fronts;
  symbolic::Product product;  // a Launch::Kind::panel job uses only `product.pivots`
};

struct Launch {
  enum class Kind { runs, assemble, add_entries, panel, product, library_product };

  Kind kind;
  symbolic::Range jobs;
  int items;
  int most_rows, threads;  // used only by Kind::runs
};

struct FrontSchedule {
  struct Limits {
    std::size_t shared_bytes;  // the most that a thread block may use
    int blocks;
  };

  FrontSchedule(const symbolic::Plan& plan, const PatternView& pattern, Limits limits);

  // Returns the schedule that the constructor would make. It comes from a cache if one was recently
  // made for the same arguments.
  static std::shared_ptr<const FrontSchedule> cached(const symbolic::Plan& plan,
                                                     const Pattern& pattern, Limits limits);

  std::vector<FrontRecord> fronts;
  std::vector<Update> children;
  std::vector<SourcedEntry> entries;
  std::vector<Job> jobs;
  std::vector<Launch> launches;
  std::int64_t work_size = 0;  // the doubles of workspace for one block
};

}  // namespace sungpu::cuda

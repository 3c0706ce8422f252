// The launches of a multifrontal factorisation on the GPU, and the tables that they read.
//
// A front that fits in shared memory is part of a *run*, whose fronts one thread block factors in
// order. A *large* front lies in device memory as a square, and is factored by the steps of
// multifrontal/dense_steps.hpp. Runs and large fronts are factored level by level, the deepest
// first, and one launch serves a whole level of many blocks. Each level reads only the updates of
// the level before it, so the workspace has two halves that the levels use in turn.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "matrix/pattern.hpp"
#include "multifrontal/dense_steps.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

inline constexpr int kPanelWidth = 32;

// How much of a large front one thread block takes, in each kind of launch.
inline constexpr int kColumnsToAssemble = 8;
inline constexpr int kEntriesToAdd = 256;
inline constexpr int kPanelRows = 128;
inline constexpr int kProductTile = 64;

// Returns the number of values in a packed front or update. A symmetric one stores only its upper
// triangle.
SUNGPU_HOST_DEVICE constexpr int packed_size(int rows, bool symmetric) {
  return symmetric ? (rows * (rows + 1)) >> 1 : rows * rows;
}

// Returns the doubles of shared memory that a front needs: its values, and one inverse pivot for
// each thread.
SUNGPU_HOST_DEVICE constexpr int chip_size(int rows, int threads, bool symmetric) {
  return packed_size(rows, symmetric) + threads;
}

// Locates a front's update in a block's workspace.
struct Update {
  std::int64_t offset;
  std::int64_t first_row;  // the index of the update's first row in `row_in_parent`
  int rows;
  int pitch;  // the pitch of the large front whose leading corner is the update; 0 if packed
};

struct alignas(16) FrontRecord {
  // Returns the position of L(row, pivot) in the factors. Both arguments are in the front's own
  // numbering.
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

// One run, or one large front's share of a launch.
struct Job {
  int first_item;  // the launch's items, one for each thread block, are numbered job after job
  symbolic::Range fronts;
  symbolic::Product product;  // a panel's job uses only `product.pivots`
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

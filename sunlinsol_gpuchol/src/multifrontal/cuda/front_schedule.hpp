// The launches of a multifrontal factorisation on the GPU, and the tables that they read.
//
// A front that fits in shared memory is part of a *run*, which one thread block takes in order. A
// *large* one lies in memory as a square, and takes the steps of multifrontal/dense_steps.hpp. Runs
// and large fronts go level by level, the deepest first, and a launch serves a whole level of many
// blocks. Each level reads only the one before it, so the work space is two halves that alternate.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "matrix/pattern.hpp"
#include "multifrontal/dense_steps.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

inline constexpr int kPanelWidth = 32;

// What one thread block takes of a large front, in each kind of launch.
inline constexpr int kColumnsToAssemble = 8;
inline constexpr int kEntriesToAdd = 256;
inline constexpr int kPanelRows = 128;
inline constexpr int kProductTile = 64;

// The values of a front on the chip, or of its update: its upper triangle if symmetric.
SUNGPU_HOST_DEVICE constexpr int packed_size(int rows, bool symmetric) {
  return symmetric ? (rows * (rows + 1)) >> 1 : rows * rows;
}

// With an inverse pivot for each thread.
SUNGPU_HOST_DEVICE constexpr int chip_size(int rows, int threads, bool symmetric) {
  return packed_size(rows, symmetric) + threads;
}

// Where a front leaves its update in a block's work space.
struct Update {
  std::int64_t offset;
  std::int64_t first_row;  // in `row_in_parent`
  int rows;
  int pitch;  // of a large front, whose leading corner this is; 0 if packed
};

struct alignas(16) FrontRecord {
  // The place in the factors of L(row, pivot), both as the front numbers them.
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
  int first_item;  // thread blocks are dealt to the jobs in order
  symbolic::Range fronts;
  symbolic::Product product;  // of a panel, only its pivots
};

struct Launch {
  enum class Kind { runs, assemble, add_entries, panel, product, library_product };

  Kind kind;
  symbolic::Range jobs;
  int items;
  int most_rows, threads;  // of runs
};

struct FrontSchedule {
  struct Limits {
    std::size_t shared_bytes;  // of a thread block
    int blocks;
  };

  FrontSchedule(const symbolic::Plan& plan, const PatternView& pattern, Limits limits);

  // The same, or one that was made for them not long ago.
  static std::shared_ptr<const FrontSchedule> cached(const symbolic::Plan& plan,
                                                     const Pattern& pattern, Limits limits);

  std::vector<FrontRecord> fronts;
  std::vector<Update> children;
  std::vector<SourcedEntry> entries;
  std::vector<Job> jobs;
  std::vector<Launch> launches;
  std::int64_t work_size = 0;  // for one block
};

}  // namespace sungpu::cuda

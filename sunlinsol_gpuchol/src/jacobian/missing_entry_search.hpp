// Decides whether suspect rows really depend on a column that they do not store.
//
// A row may be suspect only because it is strongly nonlinear. But if we move only the columns that
// it does not store, it must stay the same, however nonlinear it is. If it changes, a bisection of
// those columns finds one that it depends on.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "jacobian/pattern_test_kernels.hpp"

namespace sungpu {

// The search asks its caller for one test at a time, so that all ranks can evaluate their function
// together.
class MissingEntrySearch {
 public:
  struct Entry {
    int block, row, column;
  };

  // `suspects` holds the two arrays of Suspects, one after the other. Unexplained rows are the
  // stronger evidence, so they are tested first. Only a few rows are tested, starting from a random
  // one that `draw` picks, so that no row is skipped every time.
  MissingEntrySearch(const std::vector<int>& suspects, unsigned draw)
      : n_(static_cast<int>(suspects.size() / 2)), draw_(draw), end_(n_) {
    constexpr std::size_t kMostRows = 16;
    const auto start = static_cast<int>(pivoting::scrambled(draw) % n_);
    for (int k = 0; k < 2 * n_ && rows_.size() < kMostRows; ++k) {
      const int row = (start + k) % n_;
      const bool is_new = k < n_ || suspects[row] == 0;
      if (is_new && suspects[k / n_ * n_ + row] != 0) rows_.push_back(row);
    }
    std::reverse(rows_.begin(), rows_.end());
  }

  bool is_over() const { return rows_.empty() || found_; }
  const std::optional<Entry>& found() const { return found_; }

  // Once the search is over, this returns a test that moves nothing.
  TestMove next_test() const {
    if (is_over()) return {0, 0, 0, draw_};
    return {first_, halving_ ? middle() : end_, rows_.back(), draw_};
  }

  // Advances the search, given the suspects that resulted from next_test().
  void learn(const std::vector<int>& suspects) {
    if (is_over()) return;
    const int row = rows_.back();
    const int block = suspects[n_ + row] - 1;
    if (halving_) {
      (block >= 0 ? end_ : first_) = middle();
    } else if (block < 0) {
      rows_.pop_back();
      first_ = 0;
      end_ = n_;
    } else if (end_ - first_ == 1) {
      found_ = Entry{block, row, first_};
    }
    // Bisection stops when one column is left, which then gets a test of its own to confirm it.
    halving_ = (halving_ || block >= 0) && end_ - first_ > 1;
  }

 private:
  int middle() const { return first_ + (end_ - first_) / 2; }

  int n_;
  unsigned draw_;
  std::vector<int> rows_;  // the rows still to test; the last is under test
  int first_ = 0, end_;    // the columns in which that row's missing entry must lie
  bool halving_ = false;
  std::optional<Entry> found_;
};

}  // namespace sungpu

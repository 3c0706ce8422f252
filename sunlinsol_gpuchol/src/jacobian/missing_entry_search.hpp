// Deciding whether suspect rows really depend on a column that they do not store.
//
// A suspect may only be strongly curved. But moving just the columns that a row does not store must
// leave it as it is, however curved. If it changes, halving those columns finds one that matters.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "jacobian/pattern_test_kernels.hpp"

namespace sungpu {

// It asks for one test at a time, so that ranks can evaluate their function together.
class MissingEntrySearch {
 public:
  struct Entry {
    int block, row, column;
  };

  // `suspects` holds the two arrays of Suspects. The surer kind comes first, and within each kind
  // the draw picks where to start, so that no row is passed over every time.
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

  // Once it is over, a test that moves nothing.
  TestMove next_test() const {
    if (is_over()) return {0, 0, 0, draw_};
    return {first_, is_halving() ? middle() : end_, rows_.back(), draw_};
  }

  // Takes the suspects that this test gave.
  void learn(const std::vector<int>& suspects) {
    if (is_over()) return;
    const int row = rows_.back();
    const int block = suspects[n_ + row] - 1;
    if (is_halving()) {
      (block >= 0 ? end_ : first_) = middle();
    } else if (block < 0) {
      rows_.pop_back();
      first_ = 0;
      end_ = n_;
    } else if (end_ - first_ == 1) {
      found_ = Entry{block, row, first_};
    }
    confirmed_ = (confirmed_ || block >= 0) && end_ - first_ > 1;
  }

 private:
  // The last column that is left gets a test of its own.
  bool is_halving() const { return confirmed_; }
  int middle() const { return first_ + (end_ - first_) / 2; }

  int n_;
  unsigned draw_;
  std::vector<int> rows_;  // the last is being tested
  int first_ = 0, end_;    // the columns that hold its missing entry, if it has one
  bool confirmed_ = false;
  std::optional<Entry> found_;
};

}  // namespace sungpu

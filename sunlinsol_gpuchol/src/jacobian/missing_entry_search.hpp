// Decides whether the suspect rows, those whose change the Jacobian failed to predict, really
// depend on a column in which they store no entry.
//
// A row may be suspect only because it is strongly nonlinear. So we perturb only the unknowns for
// which the row stores no entry. If the pattern is complete, the row's value must stay the same,
// however nonlinear it is. If the value changes, a bisection of those unknowns finds one on which
// the row depends.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "jacobian/pattern_test_kernels.hpp"

namespace sungpu {

// The search does not evaluate the user's function itself. It asks its caller for one test at a
// time, so that the caller can make all MPI ranks evaluate the function together.
class MissingEntrySearch {
 public:
  struct Entry {
    int block, row, column;
  };

  // `suspects` holds Suspects::unexplained followed by Suspects::mispredicted; see
  // pattern_test_kernels.hpp. Unexplained rows are more likely to lack an entry, so they are tested
  // first. At most kMostRows rows are tested. They are taken from a random starting row, which
  // `draw` picks, so that repeated searches do not always skip the same rows.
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

  // Returns the perturbation to try next. Once the search is over, it returns one that moves
  // nothing, so that this rank can keep evaluating the function along with ranks that are still
  // searching.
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
  int first_ = 0, end_;    // the range of columns in which the missing entry is sought
  bool halving_ = false;
  std::optional<Entry> found_;
};

}  // namespace sungpu

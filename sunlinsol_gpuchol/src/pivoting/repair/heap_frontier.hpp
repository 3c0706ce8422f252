// The frontier of a Matching's search, as a heap, for large blocks on the host. Its work is
// proportional to the number of columns that a search reaches, not to the size of the block.
#pragma once

#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

#include "pivoting/repair/matching.hpp"

namespace sungpu::pivoting {

class HeapFrontier {
 public:
  using Search = Matching<OneThread>;

  // Equally near columns are taken in the order of their arrival, which keeps a search local.
  void offer(const Search& search, int j) {
    heap_.emplace_back(search.priority(j), reached_.size(), j);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
    reached_.push_back(j);
  }

  int take_nearest(const Search& search) {
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
      const int j = std::get<int>(heap_.back());
      heap_.pop_back();
      if (!search.is_settled(j)) return j;
    }
    return Search::kNone;
  }

  void clear(const Search& search) {
    for (const int j : reached_) search.forget(j);
    reached_.clear();
    heap_.clear();
  }

 private:
  std::vector<std::tuple<double, std::size_t, int>> heap_;
  std::vector<int> reached_;
};

}  // namespace sungpu::pivoting

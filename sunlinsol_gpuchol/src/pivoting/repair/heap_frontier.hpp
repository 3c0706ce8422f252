// Finds the nearest column for the shortest-path search of matching.hpp, by keeping the candidates
// in a heap. It serves large blocks on the host: its work is proportional to the number of columns
// that a search visits, not to the size of the block.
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

  // Adds column j to the heap. Equally near columns are taken in the order in which they were
  // offered, which keeps a search close to the row where it started.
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

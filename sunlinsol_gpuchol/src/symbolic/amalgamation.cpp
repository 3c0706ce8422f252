#include "symbolic/amalgamation.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <numeric>

#include "symbolic/elimination_tree.hpp"

namespace sungpu::symbolic {
namespace {

// Returns how many stored zeros it is worth to merge away a front that has `boundary` rows besides
// its pivots. The merge saves the front's fixed cost, put at 256 zeros. It also saves writing and
// reading the front's update, which has boundary^2 entries. Each of those counts as 1/8 of a zero,
// because it is accessed about twice in one Setup and seven Solves, whereas a stored zero is read
// 14 times.
double worth(int boundary) { return 256 + static_cast<double>(boundary) * boundary / 8; }

// The tree of supernodes while they are being merged. Each supernode is identified by its last
// pivot. The number of entries in that pivot's column of L is the size of the supernode's boundary
// (see front_tree.hpp).
class Forest {
 public:
  Forest(const std::vector<int>& parent, const std::vector<int>& col_count)
      : parent_(parent),
        boundary_(col_count),
        width_(parent.size(), 1),
        owners_(static_cast<int>(parent.size())),
        supernodes_(parent.size()) {
    std::iota(supernodes_.begin(), supernodes_.end(), 0);
    const std::int64_t entries = std::accumulate(col_count.begin(), col_count.end(),
                                                 static_cast<std::int64_t>(parent.size()));
    budget_ = kZeroBudget * static_cast<double>(entries);
  }

  // Merges each supernode into its parent, if that adds at most `price` * worth() zeros and those
  // zeros fit in what is left of the budget (see kZeroBudget).
  void merge(double price) {
    std::vector<int> left;
    for (const int child : supernodes_) {
      if (!try_merge(child, price)) left.push_back(child);
    }
    supernodes_.swap(left);
  }

  Supernodes lay_out() {
    const int n = static_cast<int>(parent_.size());
    std::vector<int> subtree = width_;
    for (const int s : supernodes_) {
      if (parent_[s] != kNoParent) subtree[parent_of(s)] += subtree[s];
    }
    // Sorting by decreasing subtree size puts each parent before its children. The parent then
    // gives each child a range of `result.order`, starting from the beginning of the parent's own
    // range.
    std::stable_sort(supernodes_.begin(), supernodes_.end(),
                     [&](int a, int b) { return subtree[a] > subtree[b]; });
    std::vector<int> next(n);
    int next_root = 0;
    Supernodes result{std::vector<int>(n), {n}};
    for (const int s : supernodes_) {
      int& first_free = parent_[s] == kNoParent ? next_root : next[parent_of(s)];
      next[s] = first_free;
      first_free += subtree[s];
      result.start.push_back(first_free - width_[s]);
    }
    assert(next_root == n);
    std::sort(result.start.begin(), result.start.end());
    for (int k = 0; k < n; ++k) result.order[next[owners_.root_of(k)]++] = k;
    return result;
  }

 private:
  int parent_of(int supernode) { return owners_.root_of(parent_[supernode]); }

  bool try_merge(int child, double price) {
    if (parent_[child] == kNoParent) return false;
    const int parent = parent_of(child);
    const double zeros = static_cast<double>(width_[child]) *
                         (width_[parent] + boundary_[parent] - boundary_[child]);
    assert(zeros >= 0);  // a child's boundary lies within its parent's front
    if (zeros > std::min(budget_, price * worth(boundary_[child]))) return false;
    budget_ -= zeros;
    width_[parent] += width_[child];
    owners_.link(child, parent);
    return true;
  }

  const std::vector<int>& parent_;
  const std::vector<int>& boundary_;
  std::vector<int> width_;
  DisjointSets owners_;
  std::vector<int> supernodes_;
  double budget_;
};

}  // namespace

// Each round of merging accepts twice as many added zeros for the same saving as the round before.
// The budget of zeros is thus spent on the most profitable merges first.
Supernodes amalgamate(const std::vector<int>& parent, const std::vector<int>& col_count) {
  Forest forest(parent, col_count);
  forest.merge(0);
  for (int divisor = 256; divisor >= 1; divisor /= 2) forest.merge(1.0 / divisor);
  return forest.lay_out();
}

}  // namespace sungpu::symbolic

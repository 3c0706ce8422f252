#include "symbolic/amalgamation.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "symbolic/elimination_tree.hpp"

namespace sungpu::symbolic {
namespace {

// What it is worth, in stored zeros, to be rid of a front: its fixed cost, and its update's trip
// through memory. A zero is read 14 times in a cycle, an entry of an update about twice.
double worth(int border) { return 256 + static_cast<double>(border) * border / 8; }

// A supernode is known by its last pivot, whose line is its border.
class Forest {
 public:
  Forest(const std::vector<int>& parent, const std::vector<int>& line_length)
      : parent_(parent),
        border_(line_length),
        width_(parent.size(), 1),
        owners_(static_cast<int>(parent.size())),
        supernodes_(parent.size()) {
    std::iota(supernodes_.begin(), supernodes_.end(), 0);
    const std::int64_t entries = std::accumulate(line_length.begin(), line_length.end(),
                                                 static_cast<std::int64_t>(parent.size()));
    budget_ = kZeroBudget * static_cast<double>(entries);
  }

  // Merges each supernode into its parent if the zeros come to at most `price` times its worth.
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
    // By falling size, each parent comes before its children, and hands them room from its start.
    std::stable_sort(supernodes_.begin(), supernodes_.end(),
                     [&](int a, int b) { return subtree[a] > subtree[b]; });
    std::vector<int> next(n);
    int next_root = 0;
    Supernodes result{std::vector<int>(n), {n}};
    for (const int s : supernodes_) {
      int& workspace = parent_[s] == kNoParent ? next_root : next[parent_of(s)];
      next[s] = workspace;
      workspace += subtree[s];
      result.start.push_back(workspace - width_[s]);
    }
    std::sort(result.start.begin(), result.start.end());
    for (int k = 0; k < n; ++k) result.order[next[owners_.root_of(k)]++] = k;
    return result;
  }

 private:
  int parent_of(int supernode) { return owners_.root_of(parent_[supernode]); }

  bool try_merge(int child, double price) {
    if (parent_[child] == kNoParent) return false;
    const int parent = parent_of(child);
    const double zeros =
        static_cast<double>(width_[child]) * (width_[parent] + border_[parent] - border_[child]);
    if (zeros > std::min(budget_, price * worth(border_[child]))) return false;
    budget_ -= zeros;
    width_[parent] += width_[child];
    owners_.link(child, parent);
    return true;
  }

  const std::vector<int>& parent_;
  const std::vector<int>& border_;
  std::vector<int> width_;
  DisjointSets owners_;
  std::vector<int> supernodes_;
  double budget_;
};

}  // namespace

// The price rises by rounds, so that the budget goes to the best bargains first.
Supernodes amalgamate(const std::vector<int>& parent, const std::vector<int>& line_length) {
  Forest forest(parent, line_length);
  forest.merge(0);
  for (int divisor = 256; divisor >= 1; divisor /= 2) forest.merge(1.0 / divisor);
  return forest.lay_out();
}

}  // namespace sungpu::symbolic

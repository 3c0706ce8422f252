#include "symbolic/plan.hpp"

#include <algorithm>
#include <cassert>

namespace sungpu::symbolic {
namespace {

template <class T>
std::size_t bytes_of(const std::vector<T>& array) {
  return array.size() * sizeof(T);
}

std::size_t bytes_of(const Triangle& triangle) {
  return bytes_of(triangle.value_start) + bytes_of(triangle.index_start) + bytes_of(triangle.index);
}

std::size_t bytes_of(const FrontTree& tree) {
  return bytes_of(tree.fronts) + bytes_of(tree.children.start) + bytes_of(tree.children.target) +
         bytes_of(tree.row_in_parent) + bytes_of(tree.entry_start) + bytes_of(tree.entries);
}

}  // namespace

int Plan::levels() const {
  std::vector<int> level(size(), 1);
  for (int k = 0; k < size(); ++k) {
    if (const Indices below = lower.indices(k); below.size() > 0) {
      level[*below.begin()] = std::max(level[*below.begin()], level[k] + 1);
    }
  }
  return *std::max_element(level.begin(), level.end());
}

std::size_t Plan::bytes() const {
  return bytes_of(order) + bytes_of(supernode_start) + bytes_of(lower) + bytes_of(general_upper) +
         bytes_of(entry_position) + (tree ? bytes_of(*tree) : 0);
}

std::int64_t Plan::position(int i, int j) const {
  assert(std::min(i, j) >= 0 && std::max(i, j) < size());
  if (i == j) return i;
  const Triangle& triangle = i > j ? lower : upper();
  const auto [pivot, index] = std::minmax(i, j);
  const Indices indices = triangle.indices(pivot);
  const int* found = std::lower_bound(indices.begin(), indices.end(), index);
  if (found == indices.end() || *found != index) return kNowhere;
  return triangle.value_start[pivot] + (found - indices.begin());
}

void Plan::find_entry_positions(const Graph& pattern) {
  const std::vector<int> pivot_of = inverse(order);
  entry_position.reserve(pattern.target.size());
  for (int row = 0; row < pattern.size(); ++row) {
    for (const int column : pattern[row]) {
      const int i = pivot_of[row];
      const int j = pivot_of[column];
      entry_position.push_back(symmetric() && i < j ? kNowhere : position(i, j));
      assert((symmetric() && i < j) ||
             (entry_position.back() >= 0 && entry_position.back() < factor_entries()));
    }
  }
}

}  // namespace sungpu::symbolic

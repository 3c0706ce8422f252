#include "analysis/plan.hpp"

#include <algorithm>
#include <utility>

#include "analysis/elimination_tree.hpp"
#include "analysis/ordering.hpp"

namespace sungpu::analysis {
namespace {

// Markowitz takes up to n^3 / 64 word operations: some tenths of a second at this size.
constexpr int kLargestForMarkowitz = 2048;

// Reduces fill, then postorders: that keeps the fill, and makes supernodes' pivots consecutive.
std::vector<int> pivot_order(const Graph& pattern, Symmetry symmetry) {
  const std::vector<int> order =
      symmetry == Symmetry::general && pattern.size() <= kLargestForMarkowitz
          ? markowitz_order(pattern)
          : minimum_degree_order(pattern);
  std::vector<int> result = postorder(elimination_tree(symmetrized(permuted(pattern, order))));
  for (int& k : result) k = order[k];
  return result;
}

// Finds the lines of one triangle, pivot by pivot. A line is the union of A's own line and of the
// earlier lines that were passed on to it.
class TriangleBuilder {
 public:
  explicit TriangleBuilder(Graph lines_of_a)
      : lines_of_a_(std::move(lines_of_a)),
        inherited_(lines_of_a_.size()),
        last_seen_(lines_of_a_.size(), -1) {
    triangle_.value_start.push_back(0);
  }

  // Gathers line k, and says whether it is the line before it less its first index, k.
  bool gather(int k) {
    gathered_.clear();
    const auto take = [&](Indices line) {
      for (const int i : line) {
        if (i > k && std::exchange(last_seen_[i], k) != k) gathered_.push_back(i);
      }
    };
    take(lines_of_a_[k]);
    for (const int earlier : std::exchange(inherited_[k], {})) take(line(earlier));

    if (k == 0 || line(k - 1).size() != static_cast<int>(gathered_.size()) + 1) return false;
    return *line(k - 1).begin() == k;
  }

  void store(bool continues_supernode) {
    if (continues_supernode) {
      triangle_.index_start.push_back(triangle_.index_start.back() + 1);
    } else {
      std::sort(gathered_.begin(), gathered_.end());
      triangle_.index_start.push_back(static_cast<std::int64_t>(triangle_.index.size()));
      triangle_.index.insert(triangle_.index.end(), gathered_.begin(), gathered_.end());
    }
    triangle_.value_start.push_back(triangle_.value_start.back() +
                                    static_cast<std::int64_t>(gathered_.size()));
  }

  // Pivot k fills the lines that the crossing line names. It is enough to pass its line on as far
  // as the first index that both lines hold: that pivot then passes it on further (symmetric
  // pruning; Eisenstat and Liu, 1992). With a symmetric pattern that is k's parent alone.
  void pass_on(int k, Indices crossing) {
    const Indices own = line(k);
    for (const int j : crossing) {
      inherited_[j].push_back(k);
      if (std::binary_search(own.begin(), own.end(), j)) break;
    }
  }

  Indices line(int k) const { return triangle_.line(k); }

  // The lines, laid out from `offset` in a block's factors.
  Triangle finish(std::int64_t offset) && {
    for (std::int64_t& start : triangle_.value_start) start += offset;
    return std::move(triangle_);
  }

 private:
  Graph lines_of_a_;
  Triangle triangle_;
  std::vector<std::vector<int>> inherited_;
  std::vector<int> last_seen_;
  std::vector<int> gathered_;
};

void find_structure(Plan& plan, const Graph& ordered) {
  const int n = plan.size();
  std::vector<TriangleBuilder> triangles;  // L, then U unless that is the same
  triangles.emplace_back(plan.symmetric() ? symmetrized(ordered) : transposed(ordered));
  if (!plan.symmetric()) triangles.emplace_back(ordered);
  TriangleBuilder& lower = triangles.front();
  TriangleBuilder& upper = triangles.back();

  for (int k = 0; k < n; ++k) {
    bool continues_supernode = true;
    for (TriangleBuilder& triangle : triangles) continues_supernode &= triangle.gather(k);
    for (TriangleBuilder& triangle : triangles) triangle.store(continues_supernode);
    if (!continues_supernode) plan.supernode_start.push_back(k);
    lower.pass_on(k, upper.line(k));
    if (!plan.symmetric()) upper.pass_on(k, lower.line(k));
  }
  plan.supernode_start.push_back(n);

  plan.lower = std::move(lower).finish(n);
  if (!plan.symmetric()) {
    plan.general_upper = std::move(upper).finish(plan.lower.value_start.back());
  }
}

template <class T>
std::size_t bytes_of(const std::vector<T>& array) {
  return array.size() * sizeof(T);
}

std::size_t bytes_of(const Triangle& triangle) {
  return bytes_of(triangle.value_start) + bytes_of(triangle.index_start) + bytes_of(triangle.index);
}

}  // namespace

std::size_t Plan::bytes() const {
  return bytes_of(order) + bytes_of(supernode_start) + bytes_of(lower) + bytes_of(general_upper) +
         bytes_of(entry_position);
}

std::int64_t Plan::position(int i, int j) const {
  if (i == j) return i;
  const Triangle& triangle = i > j ? lower : upper();
  const auto [pivot, index] = std::minmax(i, j);
  const Indices line = triangle.line(pivot);
  const int* found = std::lower_bound(line.begin(), line.end(), index);
  if (found == line.end() || *found != index) return kNowhere;
  return triangle.value_start[pivot] + (found - line.begin());
}

Plan analyse(const Graph& pattern, Symmetry symmetry) {
  Plan plan;
  plan.symmetry = symmetry;
  plan.order = pivot_order(pattern, symmetry);
  find_structure(plan, permuted(pattern, plan.order));

  const std::vector<int> pivot_of = inverse(plan.order);
  plan.entry_position.reserve(pattern.target.size());
  for (int row = 0; row < pattern.size(); ++row) {
    for (const int column : pattern[row]) {
      const int i = pivot_of[row];
      const int j = pivot_of[column];
      plan.entry_position.push_back(plan.symmetric() && i < j ? Plan::kNowhere
                                                              : plan.position(i, j));
    }
  }
  return plan;
}

}  // namespace sungpu::analysis

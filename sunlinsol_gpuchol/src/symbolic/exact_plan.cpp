// Builds exact plans, whose factors store the pattern's entries and their fill but no padding
// zeros. An unsymmetric pattern is not symmetrised.
#include <algorithm>
#include <utility>

#include "symbolic/elimination_tree.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {
namespace {

// Finds the pattern of L column by column. Each column is the union of A's own column and of the
// earlier columns that pass_on() has handed to it. The same class finds U, with rows and columns
// swapped.
class TriangleBuilder {
 public:
  explicit TriangleBuilder(Graph columns_of_a)
      : columns_of_a_(std::move(columns_of_a)),
        inherited_(columns_of_a_.size()),
        last_seen_(columns_of_a_.size(), -1) {
    triangle_.value_start.push_back(0);
  }

  // Gathers the row indices of column k of L. It returns true if column k - 1 consists of the index
  // k followed by exactly these indices. In that case the two columns can share a supernode.
  bool gather(int k) {
    gathered_.clear();
    const auto take = [&](Indices column) {
      for (const int i : column) {
        if (i > k && std::exchange(last_seen_[i], k) != k) gathered_.push_back(i);
      }
    };
    take(columns_of_a_[k]);
    for (const int earlier : std::exchange(inherited_[k], {})) take(indices(earlier));

    if (k == 0 || indices(k - 1).size() != static_cast<int>(gathered_.size()) + 1) return false;
    return *indices(k - 1).begin() == k;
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

  // Records which later columns inherit the indices of column k. Eliminating pivot k fills every
  // column that is named in `crossing`, which is row k of U. But the loop can stop at the first
  // index j that is in both row k and column k, because pivot j will pass the indices on to the
  // remaining columns (symmetric pruning; Eisenstat and Liu, 1992). With a symmetric pattern, only
  // k's parent in the elimination tree inherits them.
  void pass_on(int k, Indices crossing) {
    const Indices own = indices(k);
    if (own.size() == 0) return;
    for (const int j : crossing) {
      inherited_[j].push_back(k);
      if (std::binary_search(own.begin(), own.end(), j)) break;
    }
  }

  Indices indices(int k) const { return triangle_.indices(k); }

  // Returns the triangle, with its values starting at position `offset` of a block's factors.
  Triangle finish(std::int64_t offset) && {
    for (std::int64_t& start : triangle_.value_start) start += offset;
    return std::move(triangle_);
  }

 private:
  Graph columns_of_a_;
  Triangle triangle_;
  std::vector<std::vector<int>> inherited_;
  std::vector<int> last_seen_;
  std::vector<int> gathered_;
};

Plan plan_in_order(const Graph& pattern, Symmetry symmetry, std::vector<int> order) {
  Plan plan;
  plan.symmetry = symmetry;
  plan.order = std::move(order);
  const Graph ordered = permuted(pattern, plan.order);
  const int n = plan.size();
  std::vector<TriangleBuilder> triangles;  // L, and then U unless the plan is symmetric
  triangles.emplace_back(plan.symmetric() ? symmetrized(ordered) : transposed(ordered));
  if (!plan.symmetric()) triangles.emplace_back(ordered);
  TriangleBuilder& lower = triangles.front();
  TriangleBuilder& upper = triangles.back();

  for (int k = 0; k < n; ++k) {
    bool continues_supernode = true;
    for (TriangleBuilder& triangle : triangles) continues_supernode &= triangle.gather(k);
    for (TriangleBuilder& triangle : triangles) triangle.store(continues_supernode);
    if (!continues_supernode) plan.supernode_start.push_back(k);
    lower.pass_on(k, upper.indices(k));
    if (!plan.symmetric()) upper.pass_on(k, lower.indices(k));
  }
  plan.supernode_start.push_back(n);

  plan.lower = std::move(lower).finish(n);
  if (!plan.symmetric()) {
    plan.general_upper = std::move(upper).finish(plan.lower.value_start.back());
  }
  plan.find_entry_positions(pattern);
  return plan;
}

}  // namespace

// The order is first rearranged into a postorder of its elimination tree. That leaves the fill
// unchanged, and makes each supernode's pivots consecutive.
Plan exact_plan(const Graph& pattern, Symmetry symmetry, const std::vector<int>& order) {
  return plan_in_order(pattern, symmetry,
                       composed(order, postorder(elimination_tree(symmetrized(pattern), order))));
}

Plan triangular_plan(const Graph& pattern, std::vector<int> order) {
  return plan_in_order(pattern, Symmetry::general, std::move(order));
}

}  // namespace sungpu::symbolic

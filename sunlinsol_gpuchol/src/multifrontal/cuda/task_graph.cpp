#include "multifrontal/cuda/task_graph.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "symbolic/elimination_tree.hpp"
#include "symbolic/grouping.hpp"

namespace sungpu::cuda {
namespace {

using symbolic::Front;
using symbolic::kNoParent;
using symbolic::Run;

constexpr int kIndicesPerWord = sizeof(double) / sizeof(BundleIndex);

// A bundle of more fronts than this must not delay a subtree; see holds_back_a_subtree().
constexpr int kMostIdleFronts = 16;

int narrow(std::size_t count) {
  if (count > std::numeric_limits<int>::max() / 2) {
    throw std::length_error("the fronts of one block have more than 2^30 rows in all");
  }
  return static_cast<int>(count);
}

// A node is the task for its first strip, together with its place in the tree.
struct Node : Task {
  int index, parent;  // a root's parent is kNoParent
};

int forward_tasks(const Task& node) { return node.is_bundle() ? 1 : ceil_div(node.rows, kStrip); }
int backward_tasks(const Task& node) {
  return node.is_bundle() ? 1 : ceil_div(node.pivots, kStrip);
}

// Estimates how long the tasks of a node take. The unit is the delay between the solutions of two
// successive strips (32 rows each) of a large front.
int duration(const Task& node) { return node.is_bundle() ? 3 : 1 + backward_tasks(node); }

class Builder {
 public:
  Builder(TaskGraph& graph, const symbolic::Plan& plan)
      : graph_(graph), plan_(plan), fronts_(plan.tree->fronts), row_of_(plan.size()) {}

  void build() {
    const std::vector<Run> runs =
        cut_into_runs(*plan_.tree, [&](int first, int end) { return fits_bundle(first, end); });
    for (const Run& run : runs) add_node(run);
    for (const Run& run : runs) {
      if (run.parent != kNoParent) nodes_[run.parent].has_children = true;
    }
    find_terms();
    list_forward();
    list_backward();
  }

 private:
  int end_pivot(int end) const { return plan_.supernode_start[end]; }
  std::int64_t values(int first, int end) const {
    return plan_.lower.value_start[end_pivot(end)] - plan_.lower.value_start[end_pivot(first)];
  }

  // Returns whether the fronts [first, end) start with a leaf of the tree, and also have a child
  // outside that range. The leaf's subtree could be solved at once. If these fronts formed one
  // task, that subtree would instead have to wait for the outside child.
  bool holds_back_a_subtree(int first, int end) const {
    const symbolic::Graph& children = plan_.tree->children;
    return children[first].size() == 0 &&
           std::any_of(children[first].begin(), children[end - 1].end(),
                       [&](int child) { return child < first; });
  }

  // Returns whether the fronts [first, end) can form one bundle, which is a task that one warp
  // performs in its shared memory. Each front may have at most kStrip pivots. Only the first and
  // the last front are tested for that, because cut_into_runs() has already accepted the others as
  // parts of smaller ranges.
  bool fits_bundle(int first, int end) const {
    const Front& last = fronts_[end - 1];
    if (std::max(fronts_[first].pivots, last.pivots) > kStrip) return false;
    if (end - first > kMostIdleFronts && holds_back_a_subtree(first, end)) return false;
    const std::int64_t pivots = end_pivot(end) - end_pivot(first);
    const std::int64_t indices = last.boundary_start + last.boundary + (end - first) -
                                 plan_.lower.index_start[end_pivot(first)];
    const std::int64_t most_boundary =
        last.parent == kNoParent
            ? 0
            : std::min<std::int64_t>(indices - pivots, fronts_[last.parent].rows());
    const std::int64_t words = end - first + ceil_div<std::int64_t>(indices, kIndicesPerWord);

    return values(first, end) + 2 * pivots + most_boundary + words <= kTaskWorkspace;
  }

  void add_node(const Run& run) {
    Node node{};
    node.index = static_cast<int>(nodes_.size());
    node.parent = run.parent;
    node.first_pivot = end_pivot(run.first);
    node.pivots = end_pivot(run.end) - node.first_pivot;
    node.first_value = plan_.lower.value_start[node.first_pivot];

    std::vector<int>& boundary = graph_.boundary;
    node.first_boundary = narrow(boundary.size());
    for (int s = run.first; s < run.end; ++s) {
      if (fronts_[s].parent < run.end) continue;
      const symbolic::Indices own = plan_.lower.indices(end_pivot(s + 1) - 1);
      boundary.insert(boundary.end(), own.begin(), own.end());
    }
    std::sort(boundary.begin() + node.first_boundary, boundary.end());
    boundary.erase(std::unique(boundary.begin() + node.first_boundary, boundary.end()),
                   boundary.end());
    node.rows = node.pivots + narrow(boundary.size()) - node.first_boundary;

    if (fits_bundle(run.first, run.end)) write_table(run, node);
    assert(node.is_bundle() || run.end == run.first + 1);
    assert(node.parent == kNoParent || node.parent > node.index);
    nodes_.push_back(node);
  }

  void number_rows(const Task& node) {
    std::iota(&row_of_[node.first_pivot], &row_of_[node.first_pivot] + node.pivots, 0);
    for (int row = node.pivots; row < node.rows; ++row) {
      row_of_[graph_.boundary[node.first_boundary + row - node.pivots]] = row;
    }
  }

  void write_table(const Run& run, Task& node) {
    number_rows(node);
    std::vector<BundleIndex>& table = graph_.bundle_tables;
    const auto write = [&](std::int64_t value) {
      assert(value >= 0 && value <= std::numeric_limits<BundleIndex>::max());
      table.push_back(static_cast<BundleIndex>(value));
    };
    node.first_word = narrow(table.size() / kIndicesPerWord);
    int first_row = 0;
    for (int s = run.first; s < run.end; ++s) {
      write(fronts_[s].pivots);
      write(fronts_[s].rows());
      write(values(run.first, s));
      write(first_row);
      first_row += fronts_[s].rows();
    }
    for (int s = run.first; s < run.end; ++s) {
      write(row_of_[fronts_[s].first_pivot]);
      for (const int i : plan_.lower.indices(fronts_[s].first_pivot)) write(row_of_[i]);
    }
    while (table.size() % kIndicesPerWord != 0) write(0);
    node.fronts = run.end - run.first;
    node.values = static_cast<int>(values(run.first, run.end));
    node.words = narrow(table.size() / kIndicesPerWord) - node.first_word;
    assert(node.words + node.values + node.pivots + node.rows <= kTaskWorkspace);
  }

  // In the forward sweep, each value that a node passes up (its *remainder*) is added to one row of
  // the parent node. This function inverts that map, and fills `TaskGraph::terms` with the values
  // that each row must add up.
  void find_terms() {
    std::vector<int> target;
    for (const Node& node : nodes_) {
      if (node.parent == kNoParent) continue;
      const Task& parent = nodes_[node.parent];
      const auto parent_boundary = graph_.boundary.begin() + parent.first_boundary;
      for (int k = 0; k < node.rows - node.pivots; ++k) {
        const int pivot = graph_.boundary[node.first_boundary + k];
        int row = pivot - parent.first_pivot;
        if (row >= parent.pivots) {
          const auto found = std::lower_bound(
              parent_boundary, parent_boundary + (parent.rows - parent.pivots), pivot);
          row = parent.pivots + static_cast<int>(found - parent_boundary);
        }
        assert(row >= 0 && row < parent.rows);
        target.push_back(parent.first_row() + row);
      }
    }
    const int rows = narrow(plan_.size() + target.size());
    symbolic::Graph of_row;
    symbolic::group_items(rows, of_row.start, of_row.target, [&](const auto& add) {
      for (int k = 0; k < narrow(target.size()); ++k) add(target[k], k);
    });
    graph_.terms.reserve(rows);
    for (int row = 0; row < rows; ++row) add_terms(of_row[row]);
  }

  void add_terms(symbolic::Indices own) {
    RowTerms& terms = graph_.terms.emplace_back();
    if (own.size() > 0) terms.first = own.begin()[0];
    if (own.size() == 2) terms.second = own.begin()[1];
    if (own.size() <= 2) return;
    std::vector<int>& more = graph_.more_terms;
    terms.second = RowTerms::listed_at(narrow(more.size()));
    more.insert(more.end(), own.begin() + 1, own.end());
    more.push_back(RowTerms::kNone);
  }

  // Sorts the nodes by the estimated time at which each could start, which puts each node after the
  // nodes that it waits for. Warps take tasks in this order. A warp can do nothing else while its
  // task waits, and this order keeps those waits short.
  std::vector<Node> by_start(const std::vector<std::int64_t>& start) const {
    std::vector<Node> sorted = nodes_;
    std::stable_sort(sorted.begin(), sorted.end(),
                     [&](const Node& a, const Node& b) { return start[a.index] < start[b.index]; });
    return sorted;
  }

  void list_forward() {
    std::vector<std::int64_t> start(nodes_.size(), 0);
    for (const Node& node : nodes_) {
      if (node.parent == kNoParent) continue;
      start[node.parent] = std::max(start[node.parent], start[node.index] + duration(node));
    }
    for (const Node& node : by_start(start)) {
      Task task = node;
      for (task.strip = 0; task.strip < forward_tasks(task); ++task.strip) {
        graph_.forward.push_back(task);
      }
    }
  }

  void list_backward() {
    std::vector<std::int64_t> start(nodes_.size(), 0);
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
      if (node->parent == kNoParent) continue;
      start[node->index] = start[node->parent] + duration(nodes_[node->parent]);
    }
    for (const Node& node : by_start(start)) {
      Task task = node;
      for (task.strip = backward_tasks(task) - 1; task.strip >= 0; --task.strip) {
        graph_.backward.push_back(task);
      }
    }
  }

  TaskGraph& graph_;
  const symbolic::Plan& plan_;
  const std::vector<Front>& fronts_;
  std::vector<int> row_of_;  // each pivot's row in the current node
  std::vector<Node> nodes_;
};

}  // namespace

TaskGraph::TaskGraph(const symbolic::Plan& plan) { Builder(*this, plan).build(); }

}  // namespace sungpu::cuda

#include "symbolic/markowitz.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <functional>
#include <iterator>
#include <queue>
#include <tuple>
#include <unordered_set>

namespace sungpu::symbolic {
namespace {

// The pattern of the part of a matrix that is still to be eliminated, without its diagonal. The
// time to eliminate a pivot is proportional to its number of updates, however long the rows that
// they change.
class ActiveMatrix {
 public:
  explicit ActiveMatrix(const Graph& graph)
      : graph_(graph),
        graph_columns_(transposed(graph)),
        rows_(graph.size()),
        columns_(graph.size()),
        taken_(graph.size(), false) {
    for (int i = 0; i < graph.size(); ++i) {
      assert(std::binary_search(graph[i].begin(), graph[i].end(), i));
      rows_[i].count = graph[i].size() - 1;
      columns_[i].count = graph_columns_[i].size() - 1;
    }
  }

  bool is_taken(int k) const { return taken_[k]; }
  std::int64_t updates(int k) const { return std::int64_t{rows_[k].count} * columns_[k].count; }
  std::int64_t entries() const {
    return static_cast<std::int64_t>(graph_.target.size() + fill_.size());
  }

  // Eliminates the pivot, and calls changed(k) for each pivot k whose row or column changes.
  template <class Changed>
  void take(int pivot, const Changed& changed) {
    taken_[pivot] = true;
    const std::vector<int> rows = active(graph_columns_[pivot], columns_[pivot]);
    const std::vector<int> columns = active(graph_[pivot], rows_[pivot]);
    for (const int i : rows) {
      --rows_[i].count;
      for (const int j : columns) add_entry(i, j);
    }
    for (const int j : columns) --columns_[j].count;
    std::for_each(rows.begin(), rows.end(), changed);
    std::for_each(columns.begin(), columns.end(), changed);
  }

 private:
  // `count` is the number of off-diagonal entries that are not yet eliminated. `fill` lists the
  // indices that elimination has added. It may name eliminated pivots, which active() filters out.
  struct RowOrColumn {
    int count = 0;
    std::vector<int> fill;
  };

  std::vector<int> active(Indices original, const RowOrColumn& added) const {
    std::vector<int> result;
    const auto is_active = [&](int k) { return !taken_[k]; };
    std::copy_if(original.begin(), original.end(), std::back_inserter(result), is_active);
    std::copy_if(added.fill.begin(), added.fill.end(), std::back_inserter(result), is_active);
    return result;
  }

  void add_entry(int i, int j) {
    if (std::binary_search(graph_[i].begin(), graph_[i].end(), j)) return;
    if (!fill_.insert(std::int64_t{i} * graph_.size() + j).second) return;
    rows_[i].fill.push_back(j);
    columns_[j].fill.push_back(i);
    ++rows_[i].count;
    ++columns_[j].count;
  }

  const Graph& graph_;
  Graph graph_columns_;
  std::vector<RowOrColumn> rows_, columns_;
  std::vector<bool> taken_;
  std::unordered_set<std::int64_t> fill_;
};

}  // namespace

std::vector<int> markowitz_order(const Graph& graph, const std::vector<int>& component,
                                 MarkowitzLimits limits) {
  ActiveMatrix matrix(graph);

  // The queue holds *offers*: (component, number of updates, pivot). A pivot is offered again
  // whenever its number of updates changes, and its outdated offers are skipped when they are
  // popped. Pivots that cause no updates get component -1, so that they go first. To save work, the
  // other pivots are not offered until the queue first runs empty.
  using Offer = std::tuple<int, std::int64_t, int>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  bool offers_all = false;
  const auto offer = [&](int k) {
    if (matrix.is_taken(k) || (matrix.updates(k) > 0 && !offers_all)) return;
    offers.emplace(matrix.updates(k) == 0 ? -1 : component[k], matrix.updates(k), k);
  };
  for (int k = 0; k < graph.size(); ++k) offer(k);

  std::vector<int> order;
  std::size_t without_updates = 0;
  std::int64_t all_updates = 0;
  while (static_cast<int>(order.size()) < graph.size()) {
    if (offers.empty()) {
      offers_all = true;
      for (int k = 0; k < graph.size(); ++k) offer(k);
    }
    const auto [rank, updates, pivot] = offers.top();
    offers.pop();
    if (matrix.is_taken(pivot) || updates != matrix.updates(pivot)) continue;
    all_updates += updates;
    if (all_updates > limits.updates || std::max(updates, matrix.entries()) > limits.entries) {
      order.resize(without_updates);
      break;
    }
    order.push_back(pivot);
    if (all_updates == 0) ++without_updates;
    matrix.take(pivot, offer);
  }
  return order;
}

}  // namespace sungpu::symbolic

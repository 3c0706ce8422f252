#include "symbolic/elimination.hpp"

#include <algorithm>
#include <future>
#include <numeric>
#include <utility>

#include "symbolic/elimination_tree.hpp"
#include "symbolic/ordering.hpp"

namespace sungpu::symbolic {
namespace {

constexpr int kSmallestToDissect = 200;  // dissection would cut a smaller graph once at most
constexpr int kSmallestForTwoThreads = 20'000;
constexpr int kTallForGpu = 2048;

int height_of(const std::vector<int>& parent) {
  std::vector<int> depth(parent.size(), 1);
  for (std::size_t k = parent.size(); k-- > 0;) {
    if (parent[k] != kNoParent) depth[k] += depth[parent[k]];
  }
  return *std::max_element(depth.begin(), depth.end());
}

bool too_tall(const Elimination& elimination, Target target) {
  return target.is_gpu && elimination.height > kTallForGpu;
}

// Dissection takes 2 to 6 microseconds for each edge, in which a core does about 1e5 multiply-adds.
// It saves a third to two thirds of a mesh's factorisation, and a part of each solve. Together that
// is taken to be one factorisation's time.
bool repays_dissection(const Elimination& by_degree, std::int64_t edges, Target target) {
  constexpr double kCostOfEdge = 1e5;
  return target.factorisations == Target::kLongRun ||
         target.factorisations * by_degree.cost() > kCostOfEdge * static_cast<double>(edges);
}

Elimination better(Elimination by_degree, Elimination dissected, Target target) {
  const bool worth_its_fill = too_tall(by_degree, target) &&
                              dissected.height < by_degree.height / 8 &&
                              dissected.entries < 3 * by_degree.entries;
  return std::move(worth_its_fill || dissected.entries < by_degree.entries ? dissected : by_degree);
}

}  // namespace

Elimination::Elimination(const Graph& graph, const std::vector<int>& given)
    : order(composed(given, postorder(elimination_tree(graph, given)))),
      parent(elimination_tree(graph, order)),
      col_count(column_counts(graph, order, parent)),
      entries(std::accumulate(col_count.begin(), col_count.end(), std::int64_t{0})),
      height(height_of(parent)) {}

double Elimination::cost() const {
  double sum = 0;
  for (const double length : col_count) sum += kCostOfEntry * (2 * length + 1) + length * length;
  return sum;
}

Elimination best_elimination(const Graph& graph, Target target) {
  const auto by_degree = [&] { return Elimination(graph, minimum_degree_order(graph)); };
  const auto dissect = [&] { return Elimination(graph, nested_dissection_order(graph)); };
  const std::int64_t n = graph.size();
  const auto edges = (static_cast<std::int64_t>(graph.target.size()) - n) / 2;
  if (n < kSmallestToDissect || edges > n * n / 8) return by_degree();

  // Dissection takes ten times as long as minimum degree, and cannot improve on an order with
  // little fill. So minimum degree usually runs first, and dissection follows only if that order
  // adds over 25% of fill or has too tall a tree. The exception is a large graph with more edges
  // than a forest could have, in a long run: its two orders are computed at once, on two threads.
  if (n < kSmallestForTwoThreads || edges <= n || target.factorisations < Target::kLongRun) {
    Elimination first = by_degree();
    if (first.entries <= edges + edges / 4 && !too_tall(first, target)) return first;
    if (!repays_dissection(first, edges, target)) return first;
    return better(std::move(first), dissect(), target);
  }
  std::future<Elimination> first = std::async(by_degree);
  Elimination second = dissect();
  return better(first.get(), std::move(second), target);
}

}  // namespace sungpu::symbolic

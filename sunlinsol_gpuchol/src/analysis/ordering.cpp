#include "analysis/ordering.hpp"

#include <amd.h>

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <new>
#include <numeric>
#include <stdexcept>

namespace sungpu::analysis {
namespace {

// The rows, or the columns, of the part of a matrix that is still to be eliminated.
class ActiveLines {
 public:
  explicit ActiveLines(const Graph& graph)
      : words_((graph.size() + kBits - 1) / kBits),
        bits_(words_ * graph.size()),
        count_(graph.size(), 0) {
    for (int i = 0; i < graph.size(); ++i) {
      for (const int j : graph[i]) word(i, j)[j % kBits] = true;
      recount(i);
    }
  }

  int off_diagonal_count(int line) const { return count_[line]; }
  bool has(int line, int j) const { return bits_[line * words_ + j / kBits][j % kBits]; }

  // The line takes on the pivot line's entries, and loses the one that the pivot eliminates.
  void eliminate(int line, int pivot) {
    for (std::size_t w = 0; w < words_; ++w) bits_[line * words_ + w] |= bits_[pivot * words_ + w];
    word(line, pivot)[pivot % kBits] = false;
    recount(line);
  }

 private:
  static constexpr int kBits = 64;

  std::bitset<kBits>& word(int line, int j) { return bits_[line * words_ + j / kBits]; }

  void recount(int line) {
    word(line, line)[line % kBits] = false;
    std::size_t count = 0;
    for (std::size_t w = 0; w < words_; ++w) count += bits_[line * words_ + w].count();
    count_[line] = static_cast<int>(count);
  }

  std::size_t words_;
  std::vector<std::bitset<kBits>> bits_;
  std::vector<int> count_;
};

}  // namespace

std::vector<int> markowitz_order(const Graph& graph) {
  ActiveLines rows(graph);
  ActiveLines columns(transposed(graph));
  const auto updates = [&](int p) {
    return std::int64_t{rows.off_diagonal_count(p)} * columns.off_diagonal_count(p);
  };

  std::vector<int> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto next = order.begin(); next != order.end(); ++next) {
    // Rotating keeps the rest sorted, so ties go to the caller's order, and a dense block keeps it.
    const auto best =
        std::min_element(next, order.end(), [&](int a, int b) { return updates(a) < updates(b); });
    std::rotate(next, best, best + 1);
    const int pivot = *next;
    for (auto other = next + 1; other != order.end(); ++other) {
      if (columns.has(pivot, *other)) rows.eliminate(*other, pivot);
      if (rows.has(pivot, *other)) columns.eliminate(*other, pivot);
    }
  }
  return order;
}

std::vector<int> minimum_degree_order(const Graph& graph) {
  std::vector<int> order(graph.size());
  const int status = amd_order(graph.size(), graph.start.data(), graph.target.data(), order.data(),
                               nullptr, nullptr);
  if (status == AMD_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != AMD_OK) throw std::runtime_error("AMD refused the pattern");
  return order;
}

}  // namespace sungpu::analysis

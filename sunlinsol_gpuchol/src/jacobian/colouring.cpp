#include "jacobian/colouring.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "symbolic/grouping.hpp"

namespace sungpu {
namespace {

// For each column, the index of the stored value (the slot) of each of its entries. An entry that
// the user listed twice appears once, with its first slot.
using Columns = std::vector<std::vector<int>>;

Columns columns_of(const Pattern& pattern) {
  const PatternView view = pattern.host_view();
  Columns columns(pattern.n);
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    if (view.stored(entry)) columns[pattern.column[entry]].push_back(view.first_slot(entry));
  }
  return columns;
}

// Takes the columns in the given order, and gives each the lowest colour that is still allowed. A
// colour is barred for a column if another column of that colour shares a row with it. The members
// `start` and `slot` of the result are left empty.
Colouring colour_in_order(const Pattern& pattern, const Columns& columns,
                          const std::vector<int>& order) {
  const PatternView view = pattern.host_view();
  Colouring result{0, std::vector<int>(pattern.n, -1), {}, {}};
  // barred_for[c] == j means that colour c is barred for column j.
  std::vector<int> barred_for(pattern.n, -1);
  for (const int j : order) {
    if (columns[j].empty()) continue;
    for (const int slot : columns[j]) {
      const int i = pattern.slot_row[slot];
      for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
        const int taken = result.of_column[pattern.column[entry]];
        if (taken >= 0 && view.stored(entry)) barred_for[taken] = j;
      }
    }
    int colour = 0;
    while (barred_for[colour] == j) ++colour;
    result.of_column[j] = colour;
    result.colours = std::max(result.colours, colour + 1);
  }
  return result;
}

}  // namespace

Colouring colour_columns(const Pattern& pattern) {
  const Columns columns = columns_of(pattern);

  // For a banded pattern, the columns' natural order gives the fewest colours. For other patterns
  // it is usually better to take the longest columns first.
  std::vector<int> order(pattern.n);
  std::iota(order.begin(), order.end(), 0);
  Colouring best = colour_in_order(pattern, columns, order);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return columns[a].size() > columns[b].size(); });
  Colouring other = colour_in_order(pattern, columns, order);
  if (other.colours < best.colours) best = std::move(other);

  symbolic::group_items(best.colours, best.start, best.slot, [&](const auto& add) {
    for (int j = 0; j < pattern.n; ++j) {
      for (const int slot : columns[j]) add(best.of_column[j], slot);
    }
  });
  // TakeQuotients relies on each colour having at most n entries.
  assert(std::adjacent_find(best.start.begin(), best.start.end(), [&](int first, int end) {
           return end - first > pattern.n;
         }) == best.start.end());
  return best;
}

}  // namespace sungpu

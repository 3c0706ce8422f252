// A counting sort, which builds the compressed rows or columns of a sparse table.
#pragma once

#include <numeric>
#include <vector>

namespace sungpu::symbolic {

// Fills `items` group by group, so that group g lies from start[g] to start[g + 1]. list_items(add)
// must call add(group, item) for each item. Within a group, the items keep the order of those
// calls. `list_items` is called twice, first to count the items and then to store them.
template <class Offset, class Item, class ListItems>
void group_items(int groups, std::vector<Offset>& start, std::vector<Item>& items,
                 const ListItems& list_items) {
  start.assign(groups + 1, 0);
  list_items([&](int group, const Item& /*item*/) { ++start[group + 1]; });
  std::partial_sum(start.begin(), start.end(), start.begin());
  items.resize(start.back());
  std::vector<Offset> next = start;
  list_items([&](int group, const Item& item) { items[next[group]++] = item; });
}

}  // namespace sungpu::symbolic

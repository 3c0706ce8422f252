#include "batched/cpu/row_schedule.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <vector>

#include "factors/plan_tables.hpp"
#include "symbolic/graph.hpp"
#include "symbolic/grouping.hpp"

namespace sungpu::cpu {
namespace {

// The arrays behind a ByRow.
template <class Item>
struct Lists {
  ByRow<Item> view() const { return {start.data(), items.data()}; }
  void add_to(TableUpload& upload, ByRow<Item>& table) const {
    upload.add(table.start, start);
    upload.add(table.items, items);
  }

  std::vector<std::int64_t> start{0};
  std::vector<Item> items;
};

Lists<int> lower_by_rows(const symbolic::Plan& plan) {
  Lists<int> columns;
  symbolic::group_items(plan.size(), columns.start, columns.items, [&](const auto& add) {
    for (int k = 0; k < plan.size(); ++k) {
      for (const int i : plan.lower.indices(k)) add(i, k);
    }
  });
  return columns;
}

Lists<PivotRun> pivot_runs(const symbolic::Plan& plan) {
  const symbolic::Triangle& upper = plan.upper();
  Lists<PivotRun> runs;
  symbolic::group_items(plan.size(), runs.start, runs.items, [&](const auto& add) {
    for (int s = 0; s < plan.supernodes(); ++s) {
      for (const int i : plan.lower.indices(plan.supernode_start[s])) {
        const int end = std::min(plan.supernode_start[s + 1], i);
        for (int first = plan.supernode_start[s]; first < end; first += PivotRun::kMostPivots) {
          const int pivots = std::min(end - first, PivotRun::kMostPivots);
          const int last = first + pivots - 1;
          add(i, PivotRun{upper.value_start[first], upper.index_start[last], first, pivots,
                          upper.indices(last).size()});
        }
      }
    }
  });
  return runs;
}

// Loading and storing an entry of the row costs about as much as two listed products. A table of
// more than 2 MiB would not stay in a core's cache.
bool prefers_products(const std::vector<PivotRun>& runs) {
  constexpr std::int64_t kMostProducts = (std::int64_t{2} << 20) / sizeof(Product);
  std::int64_t stores = 0, products = 0;
  for (const PivotRun& run : runs) {
    const int within_run = run.pivots * (run.pivots - 1) / 2;
    stores += run.shared;
    products += run.pivots * std::int64_t{run.shared} + within_run;
  }
  return products <= std::min(2 * stores, kMostProducts);
}

// An entry's sum is complete when the elimination of its row reaches its column.
void add_products(RowSchedule& schedule, TableUpload& upload, const symbolic::Plan& plan,
                  ByRow<int> lower_columns, int value_bytes) {
  const auto offset = [&](std::int64_t k) { return static_cast<std::uint32_t>(k * value_bytes); };
  Lists<UpdatedEntry> entries;
  std::vector<Product> products;
  std::vector<std::vector<Product>> sum_in_column(plan.size());
  const auto finish = [&](int j) {
    std::vector<Product>& sum = sum_in_column[j];
    if (sum.empty()) return;
    entries.items.push_back({offset(j), static_cast<std::uint32_t>(sum.size())});
    products.insert(products.end(), sum.begin(), sum.end());
    sum.clear();
  };
  for (int i = 0; i < plan.size(); ++i) {
    for (const int k : lower_columns[i]) {
      finish(k);
      std::int64_t position = plan.upper().value_start[k];
      for (const int j : plan.upper().indices(k)) {
        sum_in_column[j].push_back({offset(k), offset(position++)});
      }
    }
    finish(i);
    for (const int j : plan.upper().indices(i)) finish(j);
    entries.start.push_back(static_cast<std::int64_t>(entries.items.size()));
  }
  entries.add_to(upload, schedule.updated_entries);
  upload.add(schedule.products, products);
}

void add_pattern(RowSchedule& schedule, TableUpload& upload, const symbolic::Plan& plan,
                 const Pattern& pattern) {
  const std::vector<int> pivot_of = symbolic::inverse(plan.order);
  std::vector<int> columns = pattern.column;
  for (int& column : columns) column = pivot_of[column];
  std::vector<double> identity(columns.size());
  for (const int entry : pattern.diagonal) identity[entry] = 1;
  upload.add(schedule.pivot_of, pivot_of);
  upload.add(schedule.entry_column, columns);
  upload.add(schedule.identity, identity);
}

}  // namespace

Tables<RowSchedule> row_schedule(const symbolic::Plan& plan, const Structure& structure,
                                 int value_bytes) {
  assert(!plan.symmetric());
  const auto build = [&](RowSchedule& schedule, TableUpload& upload) {
    add_pattern(schedule, upload, plan, structure.pattern());
    const Lists<int> lower_columns = lower_by_rows(plan);
    lower_columns.add_to(upload, schedule.lower_columns);

    const Lists<PivotRun> runs = pivot_runs(plan);
    const bool offsets_fit =
        plan.factor_entries() * value_bytes <= std::numeric_limits<std::uint32_t>::max();
    schedule.sums_products = offsets_fit && prefers_products(runs.items);
    if (schedule.sums_products) {
      add_products(schedule, upload, plan, lower_columns.view(), value_bytes);
    } else {
      runs.add_to(upload, schedule.runs);
    }
  };
  return plan_tables<RowSchedule>(plan, structure, build, value_bytes);
}

}  // namespace sungpu::cpu

#include "symbolic/symmetric_sums.hpp"

#include <utility>

namespace sungpu::symbolic {
namespace {

int element(const Plan& plan, SumVector vector, int pivot) {
  return element_of(vector, pivot, static_cast<int>(plan.factor_entries()), plan.size());
}

// Calls visit(i, position) for each entry in column k of L.
template <class Visit>
void for_each_below(const Plan& plan, int k, const Visit& visit) {
  auto position = static_cast<int>(plan.lower.value_start[k]);
  for (const int i : plan.lower.indices(k)) visit(i, position++);
}

// Calls visit(i, k, position) for each entry of L.
template <class Visit>
void for_each_in_lower(const Plan& plan, const Visit& visit) {
  for (int k = 0; k < plan.size(); ++k) {
    for_each_below(plan, k, [&](int i, int position) { visit(i, k, position); });
  }
}

// Returns a sum without products for each element of a vector.
std::vector<Sum> sums_of(const Plan& plan, SumVector vector, int scale = Sum::kOne) {
  std::vector<Sum> sums(plan.size());
  for (int k = 0; k < plan.size(); ++k) sums[k] = {element(plan, vector, k), scale, {}};
  return sums;
}

void append(std::vector<Sum> more, std::vector<Sum>& sums) {
  for (Sum& sum : more) {
    if (!sum.products.empty() || sum.scale != Sum::kOne) sums.push_back(std::move(sum));
  }
}

// With `roots`, each column is divided by the root of its pivot. Without, each product is divided
// by the pivot.
std::vector<Sum> elimination(const Plan& plan, bool roots) {
  std::vector<std::vector<Product>> products(plan.factor_entries());
  std::vector<Sum> sums;
  for (int k = 0; k < plan.size(); ++k) {
    std::vector<Sum> column{{k, Sum::kInverse, std::move(products[k])}};
    for_each_below(plan, k, [&](int i, int of_i) {
      column.push_back({of_i, roots ? k : Sum::kOne, std::move(products[of_i])});
      for_each_below(plan, k, [&](int j, int of_j) {
        if (j <= i) products[plan.position(i, j)].push_back({of_i, of_j, roots ? Sum::kOne : k});
      });
    });
    append(std::move(column), sums);
  }
  return sums;
}

std::vector<Sum> border(const Plan& plan, SumVector vector, bool roots) {
  std::vector<Sum> sums = sums_of(plan, vector);
  for (int k = 0; roots && k < plan.size(); ++k) sums[k].scale = k;
  for_each_in_lower(plan, [&](int i, int k, int position) {
    sums[i].products.push_back({position, element(plan, vector, k), roots ? Sum::kOne : k});
  });
  return sums;
}

}  // namespace

std::vector<Sum> cholesky_sums(const Plan& plan) {
  std::vector<Sum> sums = elimination(plan, true);
  append(border(plan, kW, true), sums);
  return sums;
}

std::vector<Sum> size_sums(const Plan& plan) {
  std::vector<bool> is_given(plan.factor_entries());
  for (const std::int64_t position : plan.entry_position) {
    if (position != Plan::kNowhere) is_given[position] = true;
  }
  std::vector<Sum> of_columns = sums_of(plan, kC, Sum::kInverse), of_rows = sums_of(plan, kH);
  const auto add = [&](int i, int j, int position) {
    of_columns[j].products.push_back({position, Sum::kOne, Sum::kOne});
    of_rows[i].products.push_back({position, element(plan, kC, j), Sum::kOne});
  };
  for (int k = 0; k < plan.size(); ++k) add(k, k, k);
  for_each_in_lower(plan, [&](int i, int k, int position) {
    if (!is_given[position]) return;
    add(i, k, position);
    add(k, i, position);
  });
  append(std::move(of_rows), of_columns);
  return of_columns;
}

std::vector<Sum> ldlt_sums(const Plan& plan) {
  std::vector<Sum> sums = elimination(plan, false);
  for (const SumVector vector : {kW, kY}) append(border(plan, vector, false), sums);
  return sums;
}

std::vector<Sum> growth_sums(const Plan& plan) {
  std::vector<Sum> of_upper = sums_of(plan, kY), of_lower = sums_of(plan, kW), sums;
  for_each_in_lower(plan, [&](int i, int k, int position) {
    of_upper[k].products.push_back({position, element(plan, kC, i), k});
    of_lower[i].products.push_back({position, element(plan, kY, k), Sum::kOne});
  });
  append(std::move(of_upper), sums);
  append(std::move(of_lower), sums);
  return sums;
}

}  // namespace sungpu::symbolic

#include "symbolic/cholesky_sums.hpp"

#include <utility>

namespace sungpu::symbolic {
namespace {

int unknown_of(const Plan& plan, int pivot) {
  return static_cast<int>(plan.factor_entries()) + plan.order[pivot];
}

// Calls visit(i, position) for each entry in column k of C, below the diagonal.
template <class Visit>
void for_each_below(const Plan& plan, int k, const Visit& visit) {
  auto position = static_cast<int>(plan.lower.value_start[k]);
  for (const int i : plan.lower.indices(k)) visit(i, position++);
}

}  // namespace

std::vector<Sum> factor_sums(const Plan& plan) {
  std::vector<std::vector<Product>> products(plan.factor_entries());
  std::vector<Sum> sums;
  for (int k = 0; k < plan.size(); ++k) {
    sums.push_back({k, Sum::kInverseRoot, std::move(products[k])});
    for_each_below(plan, k, [&](int i, int of_i) {
      sums.push_back({of_i, k, std::move(products[of_i])});
      for_each_below(plan, k, [&](int j, int of_j) {
        if (j <= i) products[plan.position(i, j)].push_back({of_i, of_j});
      });
    });
  }
  for (Sum& sum : forward_sums(plan)) sums.push_back(std::move(sum));
  return sums;
}

std::vector<Sum> forward_sums(const Plan& plan) {
  std::vector<Sum> sums(plan.size());
  for (int k = 0; k < plan.size(); ++k) {
    sums[k].target = unknown_of(plan, k);
    sums[k].scale = k;
    for_each_below(plan, k, [&](int i, int position) {
      sums[i].products.push_back({position, unknown_of(plan, k)});
    });
  }
  return sums;
}

std::vector<Sum> backward_sums(const Plan& plan) {
  std::vector<Sum> sums;
  for (int k = plan.size() - 1; k >= 0; --k) {
    sums.push_back({unknown_of(plan, k), k, {}});
    for_each_below(plan, k, [&](int i, int position) {
      sums.back().products.push_back({position, unknown_of(plan, i)});
    });
  }
  return sums;
}

}  // namespace sungpu::symbolic

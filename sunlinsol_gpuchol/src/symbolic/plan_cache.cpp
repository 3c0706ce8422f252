#include "symbolic/plan_cache.hpp"

namespace sungpu::symbolic {

// The cache is never destroyed, because other threads and the user's own destructors may still use
// it while the program exits.
PlanCache& PlanCache::instance() {
  static auto* const cache =
      new PlanCache(/*most_plans=*/32, /*most_bytes=*/std::size_t{256} << 20);
  return *cache;
}

std::shared_ptr<const Plan> PlanCache::plan_for(const Graph& pattern, Symmetry symmetry,
                                                Target target) {
  const auto matches = [&](const Item& item) {
    return item.plan.symmetry == symmetry && item.target == target && item.pattern == pattern;
  };
  const auto item = items_.find_or_make(matches, [&] {
    auto made = std::make_shared<Item>(Item{analyse(pattern, symmetry, target), pattern, target});
    made->plan.serial = next_serial();
    return made;
  });
  return {item, &item->plan};
}

}  // namespace sungpu::symbolic

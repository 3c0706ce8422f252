#include "analysis/plan_cache.hpp"

#include <algorithm>

namespace sungpu::analysis {

PlanCache& PlanCache::instance() {
  static PlanCache cache(/*most_plans=*/32, /*most_bytes=*/std::size_t{256} << 20);
  return cache;
}

std::shared_ptr<const Plan> PlanCache::plan_for(const Graph& pattern, Symmetry symmetry,
                                                Target target) {
  std::unique_lock lock(mutex_);
  if (auto known = find_and_refresh(pattern, symmetry, target)) return known;

  // A long analysis must not hold up other patterns. If two threads race, the first plan is kept.
  lock.unlock();
  std::shared_ptr<const Plan> plan = std::make_shared<Plan>(analyse(pattern, symmetry, target));
  lock.lock();
  if (auto known = find_and_refresh(pattern, symmetry, target)) return known;

  const std::size_t bytes =
      plan->bytes() + sizeof(int) * (pattern.start.size() + pattern.target.size());
  if (bytes > most_bytes_) return plan;
  items_.push_front({pattern, target, plan, bytes});
  bytes_ += bytes;
  while (items_.size() > most_plans_ || bytes_ > most_bytes_) {
    bytes_ -= items_.back().bytes;
    items_.pop_back();
  }
  return plan;
}

std::shared_ptr<const Plan> PlanCache::find_and_refresh(const Graph& pattern, Symmetry symmetry,
                                                        Target target) {
  const auto found = std::find_if(items_.begin(), items_.end(), [&](const Item& item) {
    return item.plan->symmetry == symmetry && item.target == target && item.pattern == pattern;
  });
  if (found == items_.end()) return nullptr;
  items_.splice(items_.begin(), items_, found);
  return found->plan;
}

}  // namespace sungpu::analysis

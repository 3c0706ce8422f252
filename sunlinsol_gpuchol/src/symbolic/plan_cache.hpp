// A cache of recent plans (the results of analysing a pattern; see plan.hpp), looked up by pattern.
// CFD codes make a new solver for each patch of their mesh, often from many threads. Without the
// cache, each of those solvers would analyse the same pattern again.
#pragma once

#include <cstddef>
#include <memory>

#include "core/recent.hpp"
#include "symbolic/graph.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

class PlanCache {
 public:
  PlanCache(std::size_t most_plans, std::size_t most_bytes) : items_(most_plans, most_bytes) {}

  // Returns the cache that all solvers share.
  static PlanCache& instance();

  // Returns the pattern's plan, and analyses the pattern only if that plan is not cached. If the
  // cache evicts the plan, the returned pointer still keeps it alive.
  std::shared_ptr<const Plan> plan_for(const Graph& pattern, Symmetry symmetry, Target target);

 private:
  struct Item {
    std::size_t bytes() const {
      return plan.bytes() + sizeof(int) * (pattern.start.size() + pattern.target.size());
    }

    Plan plan;
    Graph pattern;
    Target target;
  };

  Recent<Item> items_;
};

}  // namespace sungpu::symbolic

// A cache of recent plans, looked up by pattern. It serves CFD codes, which make a new solver for
// every box of cells, and from many threads.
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

  // Analyses the pattern unless its plan is cached. A plan that is evicted stays valid for as long
  // as it is in use.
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

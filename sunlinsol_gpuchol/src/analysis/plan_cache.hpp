// Recent plans, by pattern. CFD codes make a new solver for every box of cells, from many threads.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

#include "analysis/graph.hpp"
#include "analysis/plan.hpp"

namespace sungpu::analysis {

class PlanCache {
 public:
  PlanCache(std::size_t most_plans, std::size_t most_bytes)
      : most_plans_(most_plans), most_bytes_(most_bytes) {}

  // The one that all solvers share.
  static PlanCache& instance();

  // Analyses the pattern unless its plan is here. A plan outlives its eviction while it is in use.
  std::shared_ptr<const Plan> plan_for(const Graph& pattern, Symmetry symmetry, Target target);

 private:
  struct Item {
    Graph pattern;
    Target target;
    std::shared_ptr<const Plan> plan;
    std::size_t bytes;
  };

  std::shared_ptr<const Plan> find_and_refresh(const Graph& pattern, Symmetry symmetry,
                                               Target target);

  std::size_t most_plans_;
  std::size_t most_bytes_;
  std::mutex mutex_;
  std::list<Item> items_;  // the most recently used first
  std::size_t bytes_ = 0;
};

}  // namespace sungpu::analysis

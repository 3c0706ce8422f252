// Looks into the suspicions that Jacobians from differences have raised; see jacobians.hpp.
#pragma once

#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "integrator/engine.hpp"

namespace sungpu::integrator {

struct Findings {
  std::set<std::pair<int, int>> missing;  // the rows and columns of entries that the pattern lacks
  std::vector<long long> in_flight;       // the cells that the slots hold
};

// Moves each unknown of some suspected cells on its own, and notes every rate that changes. If the
// pattern has all those entries, the suspicions of these cells are dismissed. The engine must be
// idle.
Findings investigate(const Engine& engine, const Job& job, const Pattern& user_pattern,
                     const std::shared_ptr<Executor>& executor, Supervisor& supervisor);

Pattern widened(const Pattern& pattern, const std::set<std::pair<int, int>>& missing);

}  // namespace sungpu::integrator

#include "batched/cuda/term_list.hpp"

#include <cstddef>

namespace sungpu::cuda {

std::vector<symbolic::Step> sweep_steps(const symbolic::Plan& plan) {
  std::vector<symbolic::Update> forward;
  std::vector<symbolic::Update> backward;
  for (int k = 0, last = plan.size() - 1; last >= 0; ++k, --last) {
    for (const int i : plan.lower.indices(k)) forward.push_back({i, {k, k, k}});
    for (const int j : plan.upper().indices(last)) backward.push_back({last, {j, j, j}});
  }
  std::vector<symbolic::Step> steps = symbolic::list_schedule(forward, plan.size(), kTermLanes);
  const std::vector<symbolic::Step> rest =
      symbolic::list_schedule(backward, plan.size(), kTermLanes);
  steps.insert(steps.end(), rest.begin(), rest.end());
  return steps;
}

std::vector<TermQuad> list_terms(const symbolic::Plan& plan) {
  const std::vector<symbolic::Step> steps = sweep_steps(plan);
  std::vector<TermQuad> quads(ceil_div<std::size_t>(steps.size(), TermQuad::kSteps) * kTermLanes);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    TermQuad* quad = &quads[s / TermQuad::kSteps * kTermLanes];
    for (const auto& [target, operands] : steps[s]) {
      const int source = operands[0];
      (quad++)->step[s % TermQuad::kSteps] = Term(plan.position(target, source), source, target);
    }
  }
  return quads;
}

}  // namespace sungpu::cuda

#include "batched/cuda/term_list.hpp"

#include <cstddef>

namespace sungpu::cuda {

std::vector<symbolic::Update> forward_terms(const symbolic::Plan& plan) {
  std::vector<symbolic::Update> terms;
  for (int k = 0; k < plan.size(); ++k) {
    for (const int i : plan.lower.indices(k)) terms.push_back({i, {k, k, k}});
  }
  return terms;
}

std::vector<symbolic::Update> backward_terms(const symbolic::Plan& plan) {
  std::vector<symbolic::Update> terms;
  for (int k = plan.size() - 1; k >= 0; --k) {
    const symbolic::Indices columns = plan.upper().indices(k);
    for (const int* j = columns.end(); j-- != columns.begin();) terms.push_back({k, {*j, *j, *j}});
  }
  return terms;
}

std::vector<TermQuad> list_terms(const symbolic::Plan& plan) {
  std::vector<symbolic::Step> steps =
      symbolic::list_schedule(forward_terms(plan), plan.size(), kTermLanes);
  const std::vector<symbolic::Step> rest =
      symbolic::list_schedule(backward_terms(plan), plan.size(), kTermLanes);
  steps.insert(steps.end(), rest.begin(), rest.end());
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

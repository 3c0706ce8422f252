#include "cuda/term_list.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace sungpu::cuda {
namespace {

using Step = std::array<Term, kTermLanes>;

// List scheduling: each step serves the targets with the longest way still ahead of them.
class SweepScheduler {
 public:
  explicit SweepScheduler(int n) : from_(n), ready_(n), missing_(n, 0), chain_(n, 0) {}

  void add(Term term) {
    from_[term.source()].push_back(term);
    ++missing_[term.target()];
  }

  // `order` has every source after its targets.
  void schedule(const std::vector<int>& order, std::vector<Step>& steps) {
    for (const int k : order) {
      for (const Term term : from_[k]) chain_[k] = std::max(chain_[k], 1 + chain_[term.target()]);
    }
    for (const int k : order) {
      if (missing_[k] == 0) release(k);
    }
    while (!candidates_.empty()) steps.push_back(next_step());
  }

 private:
  void release(int source) {
    for (const Term term : from_[source]) {
      if (ready_[term.target()].empty()) candidates_.push_back(static_cast<int>(term.target()));
      ready_[term.target()].push_back(term);
    }
  }

  Step next_step() {
    const auto urgency = [&](int k) { return std::pair(missing_[k] + chain_[k], k); };
    const auto cut = candidates_.end() -
                     std::min<std::ptrdiff_t>(kTermLanes, candidates_.end() - candidates_.begin());
    std::nth_element(candidates_.begin(), cut, candidates_.end(),
                     [&](int a, int b) { return urgency(a) < urgency(b); });
    std::vector<int> served(cut, candidates_.end());
    candidates_.erase(cut, candidates_.end());
    std::sort(served.begin(), served.end());  // neighbours are in different banks

    Step step{};
    for (std::size_t lane = 0; lane < served.size(); ++lane) {
      std::vector<Term>& ready = ready_[served[lane]];
      step[lane] = ready.back();
      ready.pop_back();
      if (!ready.empty()) candidates_.push_back(served[lane]);
    }
    for (const int k : served) {
      if (--missing_[k] == 0) release(k);
    }
    return step;
  }

  std::vector<std::vector<Term>> from_;   // by source
  std::vector<std::vector<Term>> ready_;  // by target
  std::vector<int> missing_;              // how many terms each target has yet to take
  std::vector<int> chain_;                // the most steps that must follow its last
  std::vector<int> candidates_;           // the targets with a term ready
};

}  // namespace

std::vector<TermQuad> list_terms(const analysis::Plan& plan) {
  SweepScheduler forward(plan.size());
  SweepScheduler backward(plan.size());
  for (int k = 0; k < plan.size(); ++k) {
    std::int64_t position = plan.lower.value_start[k];
    for (const int i : plan.lower.line(k)) forward.add(Term(position++, k, i));
    position = plan.upper().value_start[k];
    for (const int j : plan.upper().line(k)) backward.add(Term(position++, j, k));
  }
  std::vector<int> rising(plan.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::vector<Step> steps;
  forward.schedule({rising.rbegin(), rising.rend()}, steps);
  backward.schedule(rising, steps);

  std::vector<TermQuad> quads(ceil_div<std::size_t>(steps.size(), TermQuad::kSteps) * kTermLanes);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    for (std::size_t lane = 0; lane < kTermLanes; ++lane) {
      quads[s / TermQuad::kSteps * kTermLanes + lane].step[s % TermQuad::kSteps] = steps[s][lane];
    }
  }
  return quads;
}

}  // namespace sungpu::cuda

// The CPU back end: which kernels serve a plan, and the symmetry check.
#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "cpu/cpu_factors.hpp"
#include "cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

// The length of the line that the average entry of L is in.
double typical_line(const analysis::Plan& plan) {
  double squares = 0;
  for (int k = 0; k < plan.size(); ++k) {
    const double length = plan.lower.line(k).size();
    squares += length * length;
  }
  return squares / static_cast<double>(plan.lower.value_start.back());
}

std::unique_ptr<Factors> make_factors(std::shared_ptr<const analysis::Plan> plan,
                                      const Structure& structure, Precision wanted) {
  // Where the two families were level on grids, on one core with AVX2 and OpenBLAS.
  const int blocks = structure.shape().blocks;
  const double shortest_for_fronts = blocks == 1 ? 10 : blocks == 2 ? 60 : 200;
  const bool frontal = plan->tree && typical_line(*plan) >= shortest_for_fronts;
  return frontal ? make_frontal_factors(std::move(plan), structure)
                 : make_lane_factors(std::move(plan), structure, wanted);
}

void check_symmetry(const Structure& structure, const Buffer<MirrorPair>& pairs,
                    const MatrixView& a, Report report) {
  const bool stop_at_first = report.verdicts == nullptr;
  const auto count = static_cast<std::int64_t>(pairs.size());
  std::atomic<bool> found{false};
  parallel_for(structure.shape().blocks, 2 * count, [&](std::int64_t block) {
    if (stop_at_first && found) return;
    for (std::int64_t k = 0; k < count; ++k) {
      const int pair_verdict = pairs.data()[k].judge(a, block);
      if (pair_verdict == verdict::kFactored) continue;
      if (pair_verdict != verdict::kNotFinite) found = true;
      if (!stop_at_first) report.verdicts[block] = std::min(report.verdicts[block], pair_verdict);
    }
  });
  if (found) report.alarms->unsymmetric = 1;
  if (!stop_at_first) raise_alarm_if_failed(report, structure.shape().blocks);
}

}  // namespace

const Backend& backend() {
  static constexpr Backend kBackend{analysis::Target::cpu, make_factors, check_symmetry,
                                    repair_small, solve_repaired};
  return kBackend;
}

}  // namespace sungpu::cpu

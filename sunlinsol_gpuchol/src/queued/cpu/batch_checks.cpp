// The CPU back end: the symmetry check, and the table of its functions.
#include <algorithm>
#include <atomic>

#include "cpu/cpu_factors.hpp"
#include "cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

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
  static constexpr Backend kBackend{analysis::Target::cpu, check_symmetry, repair_small,
                                    solve_repaired};
  return kBackend;
}

}  // namespace sungpu::cpu

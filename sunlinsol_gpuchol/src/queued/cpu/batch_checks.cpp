#include "queued/batch_checks.hpp"

#include <algorithm>
#include <atomic>

#include "core/cpu/parallel.hpp"

namespace sungpu::cpu {

void check_symmetry(const Structure& structure, const Buffer<MirrorPair>& pairs,
                    const MatrixView& a, Report report) {
  const bool stop_at_first = report.statuses == nullptr;
  const auto count = static_cast<std::int64_t>(pairs.size());
  std::atomic<bool> found{false};
  parallel_for(structure.shape().blocks, 2 * count, [&](std::int64_t block) {
    if (stop_at_first && found) return;
    for (std::int64_t k = 0; k < count; ++k) {
      const int pair_status = pairs.data()[k].judge(a, block);
      if (pair_status == block_status::kFactored) continue;
      if (pair_status != block_status::kNotFinite) found = true;
      if (!stop_at_first) report.statuses[block] = std::min(report.statuses[block], pair_status);
    }
  });
  if (found) report.flags->unsymmetric = 1;
  if (!stop_at_first) set_flag_if_failed(report, structure.shape().blocks);
}

}  // namespace sungpu::cpu

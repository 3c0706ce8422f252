// The CPU's kernels.
#pragma once

#include <algorithm>
#include <memory>

#include "factors.hpp"

namespace sungpu::cpu {

enum class Instructions { portable, avx2, avx512 };

// For any plan: several blocks at once, one in each SIMD lane. `widest` lets a test reach the
// kernels of lesser processors.
std::unique_ptr<Factors> make_lane_factors(std::shared_ptr<const analysis::Plan> plan,
                                           const Structure& structure, Precision precision,
                                           Instructions widest = Instructions::avx512);

// For a plan with a tree: block by block and front by front, on BLAS, in full precision.
std::unique_ptr<Factors> make_frontal_factors(std::shared_ptr<const analysis::Plan> plan,
                                              const Structure& structure);

// See Backend.
void repair_small(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                  int* verdicts);
void solve_repaired(const Structure& structure, RepairedBlocks blocks, const int* verdicts,
                    const RightHandSides& sides);

inline void raise_alarm_if_failed(Report report, int blocks) {
  if (std::count(report.verdicts, report.verdicts + blocks, verdict::kFactored) < blocks) {
    report.alarms->failed = 1;
  }
}

}  // namespace sungpu::cpu

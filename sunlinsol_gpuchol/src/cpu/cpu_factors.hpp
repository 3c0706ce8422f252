// The CPU's kernels.
#pragma once

#include <algorithm>
#include <memory>

#include "factors.hpp"

namespace sungpu::cpu {

// For any plan: Width blocks at once, one in each SIMD lane. Eight lanes need AVX-512, and four
// AVX2.
template <int Width>
std::unique_ptr<Factors> make_lane_factors(const SharedPlan& plan, const Structure& structure,
                                           Precision wanted);

// For a plan with a tree: block by block and front by front, in full precision.
MakeFactors make_frontal_factors;

// See Backend.
void repair_small(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                  bool for_newton, int* verdicts);
void solve_repaired(const Structure& structure, RepairedBlocks blocks, const int* verdicts,
                    const RightHandSides& sides);

inline void raise_alarm_if_failed(Report report, int blocks) {
  if (std::count(report.verdicts, report.verdicts + blocks, verdict::kFactored) < blocks) {
    report.alarms->failed = 1;
  }
}

}  // namespace sungpu::cpu

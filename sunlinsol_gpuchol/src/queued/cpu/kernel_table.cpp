// The table of the CPU's kernels, with the rule for choosing each.
#include "queued/kernel_table.hpp"

namespace sungpu::cpu {

// The functions that make the kernels are defined in batched/cpu/ and multifrontal/cpu/. Only this
// table calls them.

// Makes a kernel that accepts any plan, and works on Width blocks at once, one in each SIMD lane.
// Eight lanes need AVX-512, and four need AVX2.
template <int Width>
std::unique_ptr<Factors> make_lane_factors(const SharedPlan& plan, const Structure& structure,
                                           Precision wanted);

// Makes the multifrontal kernel, which needs a plan with a tree of fronts. It factors each block
// separately, front by front, and always in double precision.
MakeFactors make_frontal_factors;

namespace {

// Returns the mean length of L's columns, with each column weighted by its number of entries.
double typical_column(const symbolic::Plan& plan) {
  double squares = 0;
  for (int k = 0; k < plan.size(); ++k) {
    const double length = plan.lower.indices(k).size();
    squares += length * length;
  }
  return squares / static_cast<double>(plan.lower.value_start.back());
}

// Whether L's columns are long enough for the multifrontal kernel to beat the kernel that puts one
// block in each SIMD lane. The thresholds 10, 60 and 200 are the column lengths at which the two
// kernels were equally fast, measured on grids with one core and AVX2.
bool has_large_fronts(const symbolic::Plan& plan, const Structure& structure,
                      Precision /*wanted*/) {
  const int blocks = structure.shape().blocks;
  return plan.tree && typical_column(plan) >= (blocks == 1 ? 10 : blocks == 2 ? 60 : 200);
}

template <int Least>
bool has_blocks(const symbolic::Plan& /*plan*/, const Structure& structure, Precision /*wanted*/) {
  return structure.shape().blocks >= Least;
}

}  // namespace

// The kernel with the most SIMD lanes is the fastest, provided that the batch has enough blocks to
// fill most lanes. But eight lanes are chosen only from 32 blocks upwards. A smaller batch would
// form too few groups of eight blocks to share among the threads.
const std::vector<Kernel>& kernel_table() {
  static const auto& table = *new std::vector<Kernel>{
      {"cpu fronts", has_large_fronts, make_frontal_factors},
      {"cpu supernodal, 8 lanes of AVX-512", has_blocks<32>, make_lane_factors<8>},
      {"cpu supernodal, 4 lanes of AVX2", has_blocks<3>, make_lane_factors<4>},
      {"cpu supernodal, 2 lanes", has_blocks<2>, make_lane_factors<2>},
      {"cpu supernodal", has_blocks<1>, make_lane_factors<1>},
  };
  return table;
}

}  // namespace sungpu::cpu

// The CPU's kernels, and when each is chosen.
#include "queued/kernel_table.hpp"

namespace sungpu::cpu {

// The functions that make the kernels are defined in batched/cpu/ and multifrontal/cpu/. Only this
// table calls them.

// For any plan: Width blocks at once, one in each SIMD lane. Eight lanes need AVX-512, and four
// AVX2.
template <int Width>
std::unique_ptr<Factors> make_lane_factors(const SharedPlan& plan, const Structure& structure,
                                           Precision wanted);

// For a plan with a tree: block by block and front by front, in full precision.
MakeFactors make_frontal_factors;

namespace {

// The length of the column that the average entry of L is in.
double typical_column(const symbolic::Plan& plan) {
  double squares = 0;
  for (int k = 0; k < plan.size(); ++k) {
    const double length = plan.lower.indices(k).size();
    squares += length * length;
  }
  return squares / static_cast<double>(plan.lower.value_start.back());
}

// At these lengths, fronts and lanes were level on grids, on one core with AVX2.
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

// The widest lanes win if the batch mostly fills them. But eight would leave a small batch too few
// groups to share among threads.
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

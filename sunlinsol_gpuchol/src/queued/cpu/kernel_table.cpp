#include "cpu/cpu_factors.hpp"
#include "queued/kernel_table.hpp"

namespace sungpu::cpu {
namespace {

// The length of the column that the average entry of L is in.
double typical_column(const analysis::Plan& plan) {
  double squares = 0;
  for (int k = 0; k < plan.size(); ++k) {
    const double length = plan.lower.line(k).size();
    squares += length * length;
  }
  return squares / static_cast<double>(plan.lower.value_start.back());
}

// At these lengths, fronts and lanes were level on grids, on one core with AVX2.
bool has_large_fronts(const analysis::Plan& plan, const Structure& structure,
                      Precision /*wanted*/) {
  const int blocks = structure.shape().blocks;
  return plan.tree && typical_column(plan) >= (blocks == 1 ? 10 : blocks == 2 ? 60 : 200);
}

template <int Least>
bool has_blocks(const analysis::Plan& /*plan*/, const Structure& structure, Precision /*wanted*/) {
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

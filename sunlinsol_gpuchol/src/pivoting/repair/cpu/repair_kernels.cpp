// The repair of blocks, with one thread for a team.
#include "cpu/cpu_factors.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/parallel.hpp"
#include "repair/repaired_set.hpp"

namespace sungpu::cpu {
namespace {

using Block = repair::RepairedBlock<repair::Solo>;

template <class Body>
void for_each_block(const Structure& structure, const repair::RepairedSet& set, const Body& body) {
  const int threads = threads_for(set.count, 16 * std::int64_t{structure.pattern().entries()});
  for_each_run(set.count, threads, [&](int, std::int64_t first, std::int64_t end) {
    run_widest([&] {
      for (std::int64_t k = first; k < end; ++k) {
        body(Block(structure.pattern_view(), set, set.records[k]), set.records[k].block);
      }
    });
  });
}

}  // namespace

void repair_small(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                  bool for_newton, int* verdicts) {
  for_each_block(structure, *blocks.set, [&](const Block& block, int index) {
    verdicts[index] = block.factor(a, index, for_newton, nullptr);
  });
}

void solve_repaired(const Structure& structure, RepairedBlocks blocks, const int* verdicts,
                    const RightHandSides& sides) {
  for_each_block(structure, *blocks.set, [&](const Block& block, int index) {
    if (verdicts[index] == verdict::kRepaired)
      block.solve(structure.shape(), index, sides, nullptr);
  });
}

}  // namespace sungpu::cpu

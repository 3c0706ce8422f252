// The CPU's kernels for repairing blocks, that is, for factoring and solving them with exchanges.
// Each block is handled by one thread.
#include "pivoting/repair/repair_kernels.hpp"
#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/parallel.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu::cpu {
namespace {

using Block = repair::RepairedBlock<OneThread>;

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
                  bool for_newton, Report report) {
  for_each_block(structure, *blocks.set, [&](const Block& block, int index) {
    report.statuses[index] = block.factor(a, index, for_newton, nullptr);
  });
  for (int k = 0; k < blocks.set->count; ++k) {
    if (report.statuses[blocks.set->records[k].block] != block_status::kRepaired)
      report.flags->failed = 1;
  }
}

void solve_repaired(const Structure& structure, const Executor& /*executor*/, RepairedBlocks blocks,
                    const int* statuses, const RightHandSides& sides) {
  for_each_block(structure, *blocks.set, [&](const Block& block, int index) {
    if (statuses[index] == block_status::kRepaired)
      block.solve(structure.shape(), index, sides, nullptr);
  });
}

}  // namespace sungpu::cpu

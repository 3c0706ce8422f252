#include "queued/block_pool.hpp"

#include <cassert>
#include <sunlinsol/sungpu_small_lu.hpp>
#include <utility>

#include "symbolic/plan_cache.hpp"

namespace sungpu {

static_assert(SmallLu<1>::kMostGrowth == FactorCheck::kMostLooseGrowth);

BlockPool::BlockPool(std::shared_ptr<const Pattern> pattern, int blocks,
                     std::shared_ptr<Executor> executor, PoolOptions options)
    : structure_(std::move(pattern), blocks, std::move(executor)),
      statuses_(structure_.executor(), blocks) {
  const Pattern& own = structure_.pattern();
  assert(own.slot_column == own.column);
  plan_ = symbolic::PlanCache::instance().plan_for(
      {own.row_start, own.column}, symbolic::Symmetry::general,
      structure_.executor()->on_device() ? symbolic::Target::gpu : symbolic::Target::cpu);
  if (options.repairs) reserve_ = repair::Reserve(structure_);
  statuses_.zero();
}

}  // namespace sungpu

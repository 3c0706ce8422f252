#include "queued/queued_batch.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>

#include "queued/kernel_table.hpp"
#include "symbolic/plan_cache.hpp"

namespace sungpu {

QueuedBatch::QueuedBatch(std::shared_ptr<const Structure> structure)
    : structure_(std::move(structure)),
      statuses_(structure_->executor(), structure_->shape().blocks),
      flags_(structure_->executor(), 1) {
  flags_.zero();
}

symbolic::Target QueuedBatch::target() const {
  using symbolic::Target;
  if (structure_->executor()->on_device()) return Target::gpu;
  const std::int64_t factorisations = std::int64_t{expected_setups_} * structure_->shape().blocks;
  const bool is_short = factorisations > 0 && factorisations < Target::kLongRun;
  return is_short ? Target{false, static_cast<int>(factorisations)} : Target::cpu;
}

Factors& QueuedBatch::planned(SUNGpuCholMethod method) {
  assert(method != SUNGPUCHOL_AUTO);
  using symbolic::Symmetry;
  const Symmetry symmetry = method == SUNGPUCHOL_LU     ? Symmetry::general
                            : method == SUNGPUCHOL_LDLT ? Symmetry::symmetric
                                                        : Symmetry::definite;
  std::unique_ptr<Factors>& factors = method == SUNGPUCHOL_LU ? general_ : symmetric_;
  if (factors && factors->plan().symmetry != symmetry) factors.reset();
  if (!factors) {
    const Pattern& pattern = structure_->pattern();
    const SharedPlan plan = symbolic::PlanCache::instance().plan_for(
        {pattern.row_start, pattern.column}, symmetry, target());
    factors = make_factors(plan, *structure_, precision_);
  }
  return *factors;
}

void QueuedBatch::set_precision(Precision precision) {
  if (std::exchange(precision_, precision) == precision) return;
  general_.reset();
  symmetric_.reset();
}

void QueuedBatch::reserve(SUNGpuCholMethod method) {
  planned(method).reserve({method == SUNGPUCHOL_CHOLESKY});
  if (method != SUNGPUCHOL_LU) mirror_pairs();
}

void QueuedBatch::factor(Factors& factors, const MatrixView& a, SUNGpuCholMethod method,
                         bool for_newton, Weights weights) {
  assert(factors.plan().symmetric() == (method != SUNGPUCHOL_LU));
  ended_at_last_block_ = true;
  // Scaling by the weights would destroy a block's symmetry, so only LU gets them.
  factors.factor(a, method == SUNGPUCHOL_LU ? weights : Weights{},
                 {method == SUNGPUCHOL_CHOLESKY, for_newton}, report());
  if (method != SUNGPUCHOL_LU && !factors.checks_symmetry()) check_symmetry(a, statuses_.data());
}

BatchFlags QueuedBatch::factor_and_wait(Factors& factors, const MatrixView& a,
                                        SUNGpuCholMethod method, bool for_newton, Weights weights) {
  if (const auto flags = factors.factor_and_wait(a, {false, for_newton}, report())) {
    assert(method == SUNGPUCHOL_LU);
    return cleared(*flags);
  }
  factor(factors, a, method, for_newton, weights);
  return take_flags();
}

void QueuedBatch::mark_not_finite(const MatrixView& a) {
  for_each_row(*structure_->executor(), structure_->shape(), MarkNotFinite{a, statuses_.data()});
}

void QueuedBatch::solve(Factors& factors, RightHandSides sides) {
  // Smaller factors stay in the cache whole, and are nearest if each block keeps its
  // multiprocessor.
  constexpr std::size_t kCachedBytes = std::size_t{32} << 20;
  sides.backwards = ended_at_last_block_ && factors.bytes() > kCachedBytes;
  ended_at_last_block_ = !sides.backwards;
  factors.solve(structure_->shape(), statuses_.data(), sides);
}

BatchFlags QueuedBatch::take_flags() {
  BatchFlags flags{};
  flags_.download(&flags);
  return cleared(flags);
}

// Returns the flags that were fetched, and clears them for later kernels, which only ever set them.
BatchFlags QueuedBatch::cleared(BatchFlags fetched) {
  if (fetched.failed != 0 || fetched.unsymmetric != 0) flags_.zero();
  return fetched;
}

// A few suspects of a large batch are listed on the device, which saves the host a pass over all.
std::vector<Suspect> QueuedBatch::suspects() {
  constexpr std::size_t kListed = 1024;
  if constexpr (kHaveCuda) {
    if (structure_->executor()->on_device() && statuses_.size() > 2 * kListed) {
      if (listed_.size() == 0) listed_ = Buffer<Suspect>(structure_->executor(), kListed);
      cuda::list_suspects(*structure_->executor(), statuses_, listed_);
      std::vector<Suspect> list(kListed);
      listed_.download(list.data());
      if (const std::size_t count = list[0].block; count < kListed) {
        list.resize(count + 1);
        list.erase(list.begin());
        std::sort(list.begin(), list.end(), [](Suspect a, Suspect b) { return a.block < b.block; });
        return list;
      }
    }
  }
  std::vector<int> statuses(statuses_.size());
  statuses_.download(statuses.data());
  return suspects_among(statuses);
}

void QueuedBatch::check_symmetry(const MatrixView& a, int* statuses) {
  const auto check = SUNGPU_FOR_BACKEND(*structure_->executor(), check_symmetry);
  check(*structure_, mirror_pairs(), a, {statuses, flags_.data()});
}

const Buffer<MirrorPair>& QueuedBatch::mirror_pairs() {
  if (mirror_pairs_) return *mirror_pairs_;
  const Pattern& pattern = structure_->pattern();
  const auto find = [&] { return find_mirror_pairs(pattern.host_view()); };
  return mirror_pairs_.emplace(
      constant_array<MirrorPair>(structure_->executor(), {pattern.serial}, find));
}

std::size_t QueuedBatch::bytes() const {
  return statuses_.bytes() + flags_.bytes() + listed_.bytes() +
         (mirror_pairs_ ? mirror_pairs_->bytes() : 0) + (general_ ? general_->bytes() : 0) +
         (symmetric_ ? symmetric_->bytes() : 0);
}

}  // namespace sungpu

#include "pivoting/repair/repairs.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <utility>

#include "pivoting/repair/host_pivoting.hpp"
#include "pivoting/repair/repair_kernels.hpp"

namespace sungpu::repair {
namespace {

std::int64_t small_reals(const Pattern& pattern) {
  return reals_before_factors(pattern.n, pattern.entries()) + dense_size(pattern.n);
}
std::int64_t small_integers(const Pattern& pattern) {
  return integers_before_factors(pattern.n) + dense_integers(pattern.n);
}

// Makes the buffer hold at least `size` elements. It is reallocated if it is too small, or more
// than four times too large.
template <class T>
void fit(Buffer<T>& buffer, const std::shared_ptr<Executor>& executor, std::size_t size) {
  if (size <= buffer.size() && size * 4 >= buffer.size()) return;
  buffer = {};
  if (size > 0) buffer = Buffer<T>(executor, size);
}

template <class T>
void copy_to(Executor& executor, T* to, const std::vector<T>& from) {
  if (!from.empty()) executor.copy(to, from.data(), sizeof(T) * from.size());
}

}  // namespace

Repairs::Repairs(std::shared_ptr<const Structure> structure)
    : structure_(std::move(structure)), set_(structure_->executor(), 1) {
  set_.zero();
}

void Repairs::factor(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                     Report report) {
  // `blocks` must rise strictly. If a block were listed twice, two teams of threads would race to
  // write its status and its solution.
  assert(std::adjacent_find(blocks.begin(), blocks.end(), std::greater_equal<>()) == blocks.end());
  assert(blocks.empty() || (blocks.front() >= 0 && blocks.back() < structure_->shape().blocks));

  // The set is emptied first, so that it points to no freed arrays if anything below throws.
  if (std::exchange(set_on_host_.count, 0) > 0) set_.zero();
  if (blocks.empty()) {
    records_ = {};
    reals_ = {};
    integers_ = {};
  } else if (structure_->shape().n <= kLargestDense) {
    factor_small(a, blocks, for_newton, report);
  } else {
    factor_large(a, blocks, for_newton, report);
  }
}

void Repairs::factor_small(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                           Report report) {
  const Pattern& pattern = structure_->pattern();
  std::vector<Record> records;
  records.reserve(blocks.size());
  for (const int block : blocks) {
    const auto k = static_cast<std::int64_t>(records.size());
    records.push_back({k * small_reals(pattern), k * small_integers(pattern), block});
  }
  publish(std::move(records), blocks.size() * small_reals(pattern),
          blocks.size() * small_integers(pattern));
  SUNGPU_FOR_BACKEND(*structure_->executor(), repair_small)
  (*structure_, {set_.data(), set_on_host_.count}, a, for_newton, report);
}

void Repairs::factor_large(const MatrixView& a, const std::vector<int>& blocks, bool for_newton,
                           Report report) {
  Executor& executor = *structure_->executor();
  std::vector<Record> records;
  std::vector<double> reals;
  std::vector<int> integers;
  for (const int block : blocks) {
    const PivotedBlock pivoted = pivot_on_host(*structure_, a, block, for_newton);
    executor.upload(report.statuses + block, &pivoted.status, sizeof(int));
    if (pivoted.status != block_status::kRepaired) {
      const BatchFlags failure{1, 0};
      executor.upload(report.flags, &failure, sizeof failure);
      continue;
    }
    records.push_back({static_cast<std::int64_t>(reals.size()),
                       static_cast<std::int64_t>(integers.size()), block});
    reals.insert(reals.end(), pivoted.reals.begin(), pivoted.reals.end());
    integers.insert(integers.end(), pivoted.integers.begin(), pivoted.integers.end());
  }
  publish(std::move(records), reals.size(), integers.size());
  copy_to(executor, reals_.data(), reals);
  copy_to(executor, integers_.data(), integers);
  executor.wait();
}

void Repairs::publish(std::vector<Record> records, std::size_t reals, std::size_t integers) {
  const std::shared_ptr<Executor>& executor = structure_->executor();
  fit(records_, executor, records.size());
  fit(reals_, executor, reals);
  fit(integers_, executor, integers);
  if constexpr (kHaveCuda) {
    if (executor->on_device() && !side_)
      side_ = cuda::make_executor_beside(*executor, /*urgent=*/true);
  }
  set_on_host_ = {static_cast<int>(records.size()), records_.data(), reals_.data(),
                  integers_.data()};
  records_on_host_ = std::move(records);
  copy_to(*executor, records_.data(), records_on_host_);
  executor->copy(set_.data(), &set_on_host_, sizeof set_on_host_);
}

void Repairs::queue_solve(const Executor& executor, const int* statuses,
                          const RightHandSides& sides, bool capturing) const {
  SUNGPU_FOR_BACKEND(*structure_->executor(), solve_repaired)
  (*structure_, executor, {set_.data(), capturing ? RepairedBlocks::kAny : set_on_host_.count},
   statuses, sides);
}

std::size_t Repairs::bytes() const {
  return set_.bytes() + records_.bytes() + reals_.bytes() + integers_.bytes();
}

std::size_t Repairs::bytes_for_each(const Pattern& pattern) {
  if (pattern.n > kLargestDense) return 0;
  return sizeof(Record) + sizeof(double) * small_reals(pattern) +
         sizeof(int) * small_integers(pattern);
}

}  // namespace sungpu::repair

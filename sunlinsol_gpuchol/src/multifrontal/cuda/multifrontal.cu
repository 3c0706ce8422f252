// The host code of the GPU's multifrontal factorisation. It owns the workspace, and queues the
// launches.
#include <algorithm>
#include <optional>

#include "factors/cuda/kernel_pairs.hpp"
#include "factors/cuda/stored_check.hpp"
#include "factors/plan_tables.hpp"
#include "multifrontal/cuda/blas.cuh"
#include "multifrontal/cuda/chip_front.cuh"
#include "multifrontal/cuda/large_front.cuh"

namespace sungpu::cuda {
namespace {

// The most doubles of workspace, which come to 1 GiB. A batch that needs more is factored in parts.
constexpr std::int64_t kMostWorkValues = (std::int64_t{1} << 30) / sizeof(double);

// Returns how many blocks are factored at a time, given that each needs `work_size` doubles of
// workspace. The parts of the batch are made about equal, so that the last part is not too small to
// fill the GPU.
int blocks_at_once(int blocks, std::int64_t work_size) {
  const std::int64_t most = std::max<std::int64_t>(1, kMostWorkValues / (work_size + 1));
  return static_cast<int>(ceil_div<std::int64_t>(blocks, ceil_div<std::int64_t>(blocks, most)));
}

// Rounds a number of blocks down to a power of two. FrontSchedule needs only a rough number of
// blocks, and the rounding lets batches of similar size share one cached schedule.
int rounded_down(int blocks) {
  int power = 1;
  while (power <= blocks / 2) power *= 2;
  return power;
}

struct FrontTables {
  FrontBatch batch;  // only the pointers to tables are set
  const Job* jobs;
};

class Multifrontal final : public FactorKernels {
 public:
  Multifrontal(const symbolic::Plan& plan, const Structure& structure);

  void factor(const MatrixView& a, FactorCheck /*check*/, double* factors,
              Report /*report*/) override;

  std::size_t bytes() const override {
    return tables_.bytes() + work_.bytes() + (blas_ ? blas_->bytes() : 0);
  }

 private:
  template <bool Symmetric>
  void queue(const Launch& step) const;

  std::shared_ptr<Executor> executor_;
  bool symmetric_;
  int blocks_;
  std::shared_ptr<const FrontSchedule> schedule_;
  int blocks_at_once_;
  Buffer<double> work_;
  Tables<FrontTables> tables_;
  std::optional<Blas> blas_;
  FrontBatch batch_{};
};

Multifrontal::Multifrontal(const symbolic::Plan& plan, const Structure& structure)
    : executor_(structure.executor()),
      symmetric_(plan.symmetric()),
      blocks_(structure.shape().blocks),
      schedule_(FrontSchedule::cached(
          plan, structure.pattern(),
          {grant_shared_memory(*executor_,
                               symmetric_ ? factor_runs<true, 128> : factor_runs<false, 128>),
           rounded_down(blocks_)})),
      blocks_at_once_(blocks_at_once(blocks_, schedule_->work_size)),
      work_(executor_, blocks_at_once_, schedule_->work_size) {
  const auto build = [&](FrontTables& tables, TableUpload& upload) {
    upload.add(tables.batch.fronts, schedule_->fronts);
    upload.add(tables.batch.children, schedule_->children);
    upload.add(tables.batch.entries, schedule_->entries);
    upload.add(tables.batch.row_in_parent, plan.tree->row_in_parent);
    upload.add(tables.jobs, schedule_->jobs);
  };
  tables_ = plan_tables<FrontTables>(plan, structure, build, rounded_down(blocks_));
  batch_ = tables_->batch;
  batch_.factor_entries = plan.factor_entries();
  batch_.upper_shift = plan.upper_shift();
  batch_.work_size = schedule_->work_size;
  batch_.work = work_.data();

  if (std::any_of(schedule_->launches.begin(), schedule_->launches.end(),
                  [](const Launch& step) { return step.kind == Launch::Kind::library_product; })) {
    blas_.emplace(executor_);
  }
}

void Multifrontal::factor(const MatrixView& a, FactorCheck /*check*/, double* factors,
                          Report /*report*/) {
  batch_.a = a;
  batch_.factors = factors;
  for (std::int64_t first = 0; first < blocks_; first += blocks_at_once_) {
    batch_.first_block = first;
    batch_.blocks = static_cast<unsigned>(std::min<std::int64_t>(blocks_at_once_, blocks_ - first));
    for (const Launch& step : schedule_->launches) {
      symmetric_ ? queue<true>(step) : queue<false>(step);
    }
  }
}

template <bool Symmetric>
void Multifrontal::queue(const Launch& step) const {
  const std::int64_t thread_blocks = std::int64_t{step.items} * batch_.blocks;
  const Job* jobs = tables_->jobs + step.jobs.begin;
  const auto on_large_fronts = [&](auto kernel, int threads) {
    launch(*executor_, {thread_blocks, threads}, kernel, batch_, jobs, step.jobs.size());
  };
  switch (step.kind) {
    case Launch::Kind::runs: {
      const auto kernel = step.threads == 32   ? factor_runs<Symmetric, 32>
                          : step.threads == 64 ? factor_runs<Symmetric, 64>
                                               : factor_runs<Symmetric, 128>;
      const std::size_t bytes = sizeof(double) * chip_size(step.most_rows, step.threads, Symmetric);
      return launch(*executor_, {thread_blocks, step.threads, bytes}, kernel, batch_, jobs);
    }
    case Launch::Kind::assemble:
      return on_large_fronts(assemble_fronts<Symmetric>, kAssembleThreads);
    case Launch::Kind::add_entries: return on_large_fronts(add_entries<Symmetric>, kEntriesToAdd);
    case Launch::Kind::panel: return on_large_fronts(factor_panels<Symmetric>, kPanelRows);
    case Launch::Kind::product:
      return on_large_fronts(subtract_products<Symmetric>, kProductThreads);
    case Launch::Kind::library_product: {
      const Job& job = schedule_->jobs[step.jobs.begin];
      const Update& square = schedule_->fronts[job.fronts.begin].update;
      return blas_->subtract(job.product, {work_.data() + square.offset, square.pitch,
                                           schedule_->work_size, static_cast<int>(batch_.blocks)});
    }
  }
}

}  // namespace

std::unique_ptr<FactorKernels> make_multifrontal(const symbolic::Plan& plan,
                                                 const Structure& structure) {
  if (!plan.tree) return nullptr;
  return with_stored_check(std::make_unique<Multifrontal>(plan, structure), plan, structure);
}

}  // namespace sungpu::cuda

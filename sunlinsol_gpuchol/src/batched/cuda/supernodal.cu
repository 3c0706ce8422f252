// Kernels that can factor and solve blocks of any size and pattern. A thread block works through
// the supernodes of one block, whose factors stay in device memory.
#include "factors/cuda/kernel_pairs.hpp"

#include "batched/cuda/list_kernels.cuh"
#include "core/cuda/launch.cuh"
#include "factors/cuda/stored_check.hpp"
#include "factors/cuda/triangle_view.cuh"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kMostThreads = 512;

// symbolic::Plan, on the device.
struct PlanView {
  void build(const symbolic::Plan& plan, TableUpload& upload) {
    n = plan.size();
    supernodes = plan.supernodes();
    symmetric = plan.symmetric();
    factor_entries = plan.factor_entries();

    upload.add(order, plan.order);
    upload.add(supernode_start, plan.supernode_start);
    upload.add(entry_position, plan.entry_position);
    lower.build(plan.lower, upload);
    upper.build(plan.general_upper, upload);
  }

  int n;
  int supernodes;
  bool symmetric;
  std::int64_t factor_entries;
  const int* order;
  const int* supernode_start;
  const std::int64_t* entry_position;
  TriangleView lower, upper;
};

// The steps of the factorisation of one block.
struct Elimination {
  const PlanView& plan;
  double* factors;

  // Subtracts the contribution of the pivots [first, end) of one supernode from entry (i, j), which
  // is factors[target]. Row i lies `i_from_end` entries before the end of each pivot's column of L.
  // Column j lies `j_from_end` entries before the end of each pivot's row of U.
  __device__ void update(std::int64_t target, int first, int end, int i_from_end,
                         int j_from_end) const {
    double value = factors[target];
#pragma unroll 4
    for (int k = first; k < end; ++k) {
      const double l = factors[plan.lower.from_end(k, i_from_end)];
      const double u = factors[plan.upper.from_end(k, j_from_end)] * factors[k];
      value -= l * u;
    }
    factors[target] = value;
  }

  // Applies the updates of the supernode's earlier pivots to the diagonal entry, the column and the
  // row of pivot p. Thread 0 takes the diagonal entry.
  __device__ void complete_pivot(int first, int p) const {
    const int below = plan.lower.length(p);
    const int right = plan.upper.length(p);
    for (int t = threadIdx.x; t <= below + (plan.symmetric ? 0 : right); t += blockDim.x) {
      const int i_from_end = t == 0 || t > below ? below + 1 : t;
      const int j_from_end = t > below ? t - below : right + 1;
      const std::int64_t target = t == 0       ? p
                                  : t <= below ? plan.lower.from_end(p, i_from_end)
                                               : plan.upper.from_end(p, j_from_end);
      update(target, first, p, i_from_end, j_from_end);
    }
  }

  // Subtracts a completed supernode's outer product from the rest of the block.
  __device__ void update_rest(int first, int end) const {
    const int rows = plan.lower.length(end - 1);
    const int columns = plan.upper.length(end - 1);
    if (rows == 0) return;
    const int threads = static_cast<int>(blockDim.x);
    int r = threadIdx.x % rows;
    for (int c = threadIdx.x / rows; c < columns;
         c += (r + threads) / rows, r = (r + threads) % rows) {
      const int i = plan.lower.indices(end - 1)[r];
      const int j = plan.upper.indices(end - 1)[c];
      if (plan.symmetric && i < j) continue;
      const std::int64_t target = i == j  ? i
                                  : i > j ? plan.lower.position(j, i)
                                          : plan.upper.position(i, j);
      update(target, first, end, rows - r, columns - c);
    }
  }
};

// Thread block: one block, right-looking by supernodes. Thread 0 inverts the pivots.
// Invariant:    when work on a supernode starts, the updates of all earlier supernodes have been
//               subtracted from the rest of the block.
__global__ void __launch_bounds__(kMostThreads, at_most_resident(kMostThreads, 3))
    factor_supernodes(const __grid_constant__ PlanView plan, MatrixView a, BlockList list,
                      double* all_factors) {
  if (list.ends_before(blockIdx.x)) return;
  const std::int64_t block = list[blockIdx.x];
  double* factors = all_factors + block * plan.factor_entries;
  const Elimination elimination{plan, factors};

  for (std::int64_t k = threadIdx.x; k < plan.factor_entries; k += blockDim.x) factors[k] = 0;
  __syncthreads();
  for (int entry = threadIdx.x; entry < a.pattern.entries(); entry += blockDim.x) {
    if (plan.entry_position[entry] >= 0) {
      factors[plan.entry_position[entry]] =
          a.shifted(block, entry, plan.entry_position[entry] < plan.n);
    }
  }
  __syncthreads();

  for (int s = 0; s < plan.supernodes; ++s) {
    const int first = plan.supernode_start[s];
    const int end = plan.supernode_start[s + 1];
    for (int p = first; p < end; ++p) {
      if (p > first) elimination.complete_pivot(first, p);
      if (threadIdx.x == 0) factors[p] = 1 / factors[p];
      __syncthreads();
    }
    elimination.update_rest(first, end);
    __syncthreads();
  }
}

// Performs the forward substitution (I + L D^-1) w = b for the supernode of the pivots
// [first, end). It takes the supernode's diagonal triangle first, column by column, and then the
// rectangle below that triangle.
__device__ void sweep_forward(const PlanView& plan, const double* factors, int first, int end,
                              double* w) {
  for (int k = first; k + 1 < end; ++k) {
    const double* column = factors + plan.lower.value_start[k];
    const double known = w[k] * factors[k];
    for (int t = threadIdx.x; k + 1 + t < end; t += blockDim.x) w[k + 1 + t] -= column[t] * known;
    __syncthreads();
  }
  const int rows = plan.lower.length(end - 1);
  for (int r = threadIdx.x; r < rows; r += blockDim.x) {
    double sum = 0;
#pragma unroll 4
    for (int k = first; k < end; ++k) {
      sum += factors[plan.lower.from_end(k, rows - r)] * (w[k] * factors[k]);
    }
    w[plan.lower.indices(end - 1)[r]] -= sum;
  }
  __syncthreads();
}

// Performs the backward substitution (I + U D^-1) v = w, with v = D x, for the supernode of the
// pivots [first, end). It first takes the rectangle to the right of the supernode's diagonal
// triangle, with one warp for each row, and then that triangle, column by column.
__device__ void sweep_backward(const PlanView& plan, const double* factors, int first, int end,
                               double* w) {
  const int columns = plan.upper.length(end - 1);
  const int* index = plan.upper.indices(end - 1);
  for (int k = first + threadIdx.x / kWarp; k < end; k += blockDim.x / kWarp) {
    const double* row = factors + plan.upper.from_end(k, columns);
    double sum = 0;
    for (int c = threadIdx.x % kWarp; c < columns; c += kWarp) {
      sum += row[c] * (w[index[c]] * factors[index[c]]);
    }
    sum = sum_over_lanes(sum, kWarp);
    if (threadIdx.x % kWarp == 0) w[k] -= sum;
  }
  __syncthreads();
  for (int j = end - 1; j > first; --j) {
    const double known = w[j] * factors[j];
    for (int k = first + threadIdx.x; k < j; k += blockDim.x) {
      w[k] -= factors[plan.upper.value_start[k] + (j - k - 1)] * known;
    }
    __syncthreads();
  }
}

// Thread block: one block. The vector that is being solved for is kept in shared memory if `work`
//               is null, and otherwise in `work`.
__global__ void __launch_bounds__(kMostThreads)
    solve_supernodes(const __grid_constant__ PlanView plan, BatchShape shape,
                     const double* all_factors, double* work, const int* statuses, const double* b,
                     double* x) {
  extern __shared__ __align__(16) double shared[];
  const std::int64_t block = blockIdx.x;
  const double* factors = all_factors + block * plan.factor_entries;
  double* w = work == nullptr ? shared : work + block * plan.n;

  for (int k = threadIdx.x; k < plan.n; k += blockDim.x) w[k] = b[shape.at(block, plan.order[k])];
  __syncthreads();
  for (int s = 0; s < plan.supernodes; ++s) {
    sweep_forward(plan, factors, plan.supernode_start[s], plan.supernode_start[s + 1], w);
  }
  for (int s = plan.supernodes - 1; s >= 0; --s) {
    sweep_backward(plan, factors, plan.supernode_start[s], plan.supernode_start[s + 1], w);
  }
  const int status = statuses[block];
  for (int k = threadIdx.x; k < plan.n; k += blockDim.x) {
    deliver(status, w[k] * factors[k], x + shape.at(block, plan.order[k]));
  }
}

// Returns the PlanView that is passed to the kernels. For a symmetric matrix U is L^T and has no
// tables of its own, so `upper` is pointed at the tables of L.
PlanView view_of(const Tables<PlanView>& tables) {
  PlanView view = *tables;
  if (view.symmetric) view.upper = view.lower;
  return view;
}

// Chooses the size of a thread block, given the typical number of independent items of work between
// two barriers.
int threads_for(std::int64_t items) {
  int threads = kWarp;
  while (threads < kMostThreads && threads < items) threads *= 2;
  return threads;
}

class SupernodalFactor final : public FactorKernels {
 public:
  SupernodalFactor(const symbolic::Plan& plan, const Structure& structure)
      : list{structure.shape().blocks},
        executor_(structure.executor()),
        threads_(threads_for(plan.mean_column() * plan.mean_column() / 2)),
        tables_(plan_tables<PlanView>(plan, structure)) {}

  void factor(const MatrixView& a, FactorCheck /*check*/, double* factors,
              Report /*report*/) override {
    launch(*executor_, {list.most, threads_}, factor_supernodes, view(), a, list, factors);
  }

  std::size_t bytes() const override { return tables_.bytes(); }
  PlanView view() const { return view_of(tables_); }

  BlockList list;  // the blocks that factor() works on, which are all of them by default

 private:
  std::shared_ptr<Executor> executor_;
  int threads_;
  Tables<PlanView> tables_;
};

__global__ void copy_listed_statuses(BlockList list, const int* from, int* to) {
  const std::int64_t k = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (!list.ends_before(k)) to[list[k]] = from[list[k]];
}

// The check has no list, and reads every block. Only the listed blocks take its verdict.
class SupernodalLists final : public ListKernels {
 public:
  SupernodalLists(const symbolic::Plan& plan, const Structure& structure)
      : executor_(structure.executor()),
        factors_(executor_, structure.shape().blocks, plan.factor_entries()),
        verdicts_(executor_, structure.shape().blocks) {
    auto unchecked = std::make_unique<SupernodalFactor>(plan, structure);
    unchecked_ = unchecked.get();
    checked_ = with_stored_check(std::move(unchecked), plan, structure);
    checked_->reserve({});
    factors_.zero();
  }

  void factor(const MatrixView& a, BlockList list, Weights /*weights*/, FactorCheck check,
              Report report) override {
    unchecked_->list = list;
    checked_->factor(a, check, factors_.data(), {verdicts_.data(), report.flags});
    launch(*executor_, {ceil_div(list.most, kMostThreads), kMostThreads}, copy_listed_statuses,
           list, verdicts_.data(), report.statuses);
  }

  StoredFactors stored() const override {
    const PlanView plan = unchecked_->view();
    return {StoredFactors::Layout::planned,
            factors_.data(),
            {},
            plan.order,
            plan.factor_entries,
            plan.lower,
            plan.upper};
  }

  std::size_t bytes() const override {
    return factors_.bytes() + verdicts_.bytes() + checked_->bytes();
  }

 private:
  std::shared_ptr<Executor> executor_;
  Buffer<double> factors_;
  Buffer<int> verdicts_;
  SupernodalFactor* unchecked_;
  std::unique_ptr<FactorKernels> checked_;
};

class SupernodalSolve final : public SolveKernels {
 public:
  SupernodalSolve(const symbolic::Plan& plan, const Structure& structure)
      : executor_(structure.executor()),
        threads_(threads_for(plan.mean_column())),
        tables_(plan_tables<PlanView>(plan, structure)),
        shared_bytes_(sizeof(double) * plan.size()) {
    if (shared_bytes_ <= kSharedBytes) return;
    shared_bytes_ = 0;
    work_ = Buffer<double>(executor_, structure.shape().blocks, plan.size());
  }

  void solve(BatchShape shape, const double* factors, const int* statuses,
             const RightHandSides& sides) override {
    for (const auto [b, x] : sides) {
      launch(*executor_, {shape.blocks, threads_, shared_bytes_}, solve_supernodes,
             view_of(tables_), shape, factors, work_.data(), statuses, b, x);
    }
  }

  std::size_t bytes() const override { return tables_.bytes() + work_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  int threads_;
  Tables<PlanView> tables_;
  std::size_t shared_bytes_;
  Buffer<double> work_;
};

}  // namespace

std::unique_ptr<FactorKernels> make_supernodal_factor(const symbolic::Plan& plan,
                                                      const Structure& structure) {
  return with_stored_check(std::make_unique<SupernodalFactor>(plan, structure), plan, structure);
}

std::unique_ptr<ListKernels> make_supernodal_for_lists(const SharedPlan& plan,
                                                       const Structure& structure,
                                                       Precision /*wanted*/) {
  return std::make_unique<SupernodalLists>(*plan, structure);
}

std::unique_ptr<SolveKernels> make_supernodal_solve(const symbolic::Plan& plan,
                                                    const Structure& structure) {
  return std::make_unique<SupernodalSolve>(plan, structure);
}

}  // namespace sungpu::cuda

// Solves with sparse factors that fit in shared memory: (I + L D^-1) w = b, (I + U D^-1) v = w, and
// x = D^-1 v. A warp works through a precomputed list of updates, which term_list.hpp describes.
#include "batched/cuda/term_list.hpp"
#include "core/cuda/launch.cuh"
#include "core/cuda/staging.cuh"
#include "factors/cuda/kernel_pairs.hpp"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace {

static_assert(kTermLanes == kWarp);

struct TermTables {
  void build(const symbolic::Plan& plan, TableUpload& upload) {
    std::vector<TermQuad> list = list_terms(plan);
    n = plan.size();
    factor_entries = static_cast<int>(plan.factor_entries());
    quads = static_cast<int>(list.size()) / kWarp;
    list.resize(list.size() + kWarp);
    upload.add(pivot_of, symbolic::inverse(plan.order));
    upload.add(terms, list);
  }

  int n, factor_entries, quads;
  const int* pivot_of;
  // The list has one extra element for each lane, because the kernel always reads one ahead.
  const TermQuad* terms;  // as list_terms() returns them
};

// Warp:   one block, and each of its right-hand sides in turn.
// Memory: one asynchronous copy brings the factors into shared memory, while the first right-hand
//         side is loaded.
__global__ void __launch_bounds__(kWarp)
    solve_listed(const __grid_constant__ TermTables tables, BatchShape shape,
                 const double* __restrict__ all_factors, const int* __restrict__ statuses,
                 const __grid_constant__ RightHandSides sides) {
  extern __shared__ __align__(16) double shared[];
  const std::int64_t block = blockIdx.x;
  const Stage stage(shared, all_factors + block * tables.factor_entries, tables.factor_entries);
  const int status = __ldca(statuses + block);
  double* v = shared + staging_size(tables.factor_entries);
  const double* factors = nullptr;

  for (int side = 0; side < sides.count; ++side) {
    const auto [b, x] = sides.sides[side];
    TermQuad next = tables.terms[threadIdx.x];
#pragma unroll 4
    for (int i = threadIdx.x; i < tables.n; i += kWarp) {
      v[__ldg(tables.pivot_of + i)] = b[shape.at(block, i)];
    }
    if (side == 0) factors = stage.await();
    __syncwarp();

    for (int q = 1; q <= tables.quads; ++q) {
      const TermQuad quad = next;
      next = tables.terms[q * kWarp + threadIdx.x];
      double multiplier[TermQuad::kSteps];
#pragma unroll
      for (int s = 0; s < TermQuad::kSteps; ++s) {
        const Term term = quad.step[s];
        multiplier[s] = term.idle() ? 0 : factors[term.position()] * factors[term.source()];
      }
#pragma unroll
      for (int s = 0; s < TermQuad::kSteps; ++s) {
        const Term term = quad.step[s];
        if (!term.idle()) v[term.target()] -= multiplier[s] * v[term.source()];
        __syncwarp();
      }
    }
#pragma unroll 4
    for (int i = threadIdx.x; i < tables.n; i += kWarp) {
      const int k = __ldg(tables.pivot_of + i);
      deliver(status, v[k] * factors[k], x + shape.at(block, i));
    }
  }
}

std::size_t shared_bytes(const symbolic::Plan& plan) {
  return sizeof(double) * (staging_size(static_cast<int>(plan.factor_entries())) + plan.size());
}

class ListedSolve final : public SolveKernels {
 public:
  ListedSolve(const symbolic::Plan& plan, const Structure& structure)
      : executor_(structure.executor()),
        shared_bytes_(shared_bytes(plan)),
        tables_(plan_tables<TermTables>(plan, structure)) {}

  void solve(BatchShape shape, const double* factors, const int* statuses,
             const RightHandSides& sides) override {
    launch(*executor_, {shape.blocks, kWarp, shared_bytes_}, solve_listed, *tables_, shape, factors,
           statuses, sides);
  }

  std::size_t bytes() const override { return tables_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  std::size_t shared_bytes_;
  Tables<TermTables> tables_;
};

}  // namespace

std::unique_ptr<SolveKernels> make_listed_solve(const symbolic::Plan& plan,
                                                const Structure& structure) {
  if (plan.size() > Term::kMostUnknowns || plan.factor_entries() > Term::kMostEntries ||
      shared_bytes(plan) > grant_shared_memory(*structure.executor(), solve_listed)) {
    return nullptr;
  }
  return std::make_unique<ListedSolve>(plan, structure);
}

}  // namespace sungpu::cuda

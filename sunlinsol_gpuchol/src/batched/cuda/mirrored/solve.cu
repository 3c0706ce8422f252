// Solves with mirrored factors; see layout.hpp.
//
// Warp:    one right-hand side of one group, with its unknowns in shared memory.
// Memory:  the steps pass through a ring of chunks in shared memory, which asynchronous copies keep
//          full. Registers could not hold enough for the few warps that large blocks leave room
//          for.
// Surplus: the lanes of blocks beyond the batch work on whatever the memory holds, and store
//          nothing.
#include "batched/cuda/mirrored/factors.cuh"

#include <algorithm>
#include <utility>

namespace sungpu::cuda::mirrored {
namespace {

template <class Real>
struct Chunk {
  Vector<Real> multipliers[kChunkSteps / Vector<Real>::kSteps][kLanes];
};

template <class Real, int Stages>
class GroupSolve {
 public:
  __device__ GroupSolve(const LayoutView& layout, const Real* factors, std::byte* shared)
      : sizes_(layout.sizes),
        terms_(layout.terms),
        factors_(factors),
        chunks_(reinterpret_cast<Chunk<Real>*>(shared)),
        quads_(reinterpret_cast<Quad*>(chunks_ + Stages)),
        unknowns_(reinterpret_cast<double*>(quads_ + Stages * quads_in_chunk())),
        worker_(static_cast<int>(threadIdx.x) / sizes_.blocks()) {}

  // Calls visit(i, unknown i on the chip) for this lane's share of its block's unknowns.
  template <class Visit>
  __device__ void for_each_unknown(const Visit& visit) const {
    double* own = unknowns_ + threadIdx.x % sizes_.blocks();
#pragma unroll 4
    for (int i = worker_; i < sizes_.n; i += sizes_.workers) {
      visit(i, own[place_of(i) * sizes_.blocks()]);
    }
  }

  // The copies of the right-hand side need only have been started.
  __device__ void run() const {
    const int chunks = sizes_.chunks;
    unknowns_[sizes_.places() * sizes_.blocks() + threadIdx.x] = 0;
    for (int k = 0; k < Stages - 1; ++k) start_copy_if(k < chunks, k);
    for (int k = 0; k < chunks; ++k) {
      await_oldest_copy();
      start_copy_if(k + Stages - 1 < chunks, k + Stages - 1);
      if (threadIdx.x == 0 && k == max(chunks - Stages, 0))
        prefetch(inverses(), sizes_.places() * sizes_.blocks());
      apply<true>(k);
    }
    divide_by_pivots();

    // The ring still holds the last chunks.
    for (int k = chunks - 1; k >= 0; --k) {
      await_oldest_copy();
      start_copy_if(k < chunks - 1 && k >= Stages - 1, k - (Stages - 1));
      apply<false>(k);
    }
  }

 private:
  static constexpr int kSteps = Vector<Real>::kSteps;

  __device__ int quads_in_chunk() const { return kChunkQuads * sizes_.workers; }
  __device__ const Real* inverses() const { return factors_ + sizes_.multipliers(); }

  __device__ void start_copy_if(bool wanted, int k) const {
    if (wanted) {
      const int stage = unsigned(k) % Stages;
      const Chunk<Real>& chunk = reinterpret_cast<const Chunk<Real>*>(factors_)[k];
#pragma unroll
      for (int v = 0; v < kChunkSteps / kSteps; ++v) {
        __pipeline_memcpy_async(&chunks_[stage].multipliers[v][threadIdx.x],
                                &chunk.multipliers[v][threadIdx.x], sizeof(Vector<Real>));
      }
#pragma unroll
      for (int q = 0; q < kChunkQuads; ++q) {
        const int quad = q * kLanes + threadIdx.x;
        if (quad >= quads_in_chunk()) break;
        __pipeline_memcpy_async(quads_ + stage * quads_in_chunk() + quad,
                                terms_ + k * quads_in_chunk() + quad, sizeof(Quad));
      }
    }
    __pipeline_commit();
  }

  __device__ static void await_oldest_copy() {
    __pipeline_wait_prior(Stages - 2);
    __syncwarp();
  }

  template <bool Forward>
  __device__ void apply(int k) const {
    const int stage = unsigned(k) % Stages;
    Quad terms[kChunkQuads];
    Vector<Real> multipliers[kChunkSteps / kSteps];
#pragma unroll
    for (int q = 0; q < kChunkQuads; ++q) {
      terms[q] = quads_[(stage * kChunkQuads + q) * sizes_.workers + worker_];
    }
#pragma unroll
    for (int v = 0; v < kChunkSteps / kSteps; ++v) {
      multipliers[v] = chunks_[stage].multipliers[v][threadIdx.x];
    }
    const unsigned first = shared_address(unknowns_ + threadIdx.x % sizes_.blocks());
#pragma unroll
    for (int turn = 0; turn < kChunkSteps; ++turn) {
      const int s = Forward ? turn : kChunkSteps - 1 - turn;
      const unsigned term = terms[s / Quad::kSteps].step[s % Quad::kSteps];
      located(first, term, !Forward) -=
          multipliers[s / kSteps].step[s % kSteps] * located(first, term, Forward);
      __syncwarp();
    }
  }

  __device__ void divide_by_pivots() const {
    double* unknown = unknowns_ + threadIdx.x;
    in_batches<8>(threadIdx.x, sizes_.places() * sizes_.blocks(), kLanes, [&](int k) {
      return __ldcg(inverses() + k);
    }).for_each([&](Real inverse) {
      *unknown *= inverse;
      unknown += kLanes;
    });
  }

  Sizes sizes_;
  const Quad* terms_;
  const Real* factors_;
  Chunk<Real>* chunks_;
  Quad* quads_;
  double* unknowns_;
  int worker_;
};

template <class Real, int Stages>
__global__ void __launch_bounds__(kLanes)
    solve_mirrored(const __grid_constant__ LayoutView layout, BatchShape shape,
                   const std::byte* all_factors, const int* statuses,
                   const __grid_constant__ RightHandSides sides) {
  extern __shared__ __align__(16) std::byte space[];
  const Sizes sizes = layout.sizes;
  const std::int64_t group = sides.in_turn(blockIdx.x / sides.count, gridDim.x / sides.count);
  const std::int64_t wanted = group * sizes.blocks() + threadIdx.x % sizes.blocks();
  const std::int64_t block = min(wanted, std::int64_t{shape.blocks} - 1);
  const RightHandSides::Side& side = sides.sides[blockIdx.x % sides.count];
  const GroupSolve<Real, Stages> solve(
      layout, reinterpret_cast<const Real*>(all_factors) + group * sizes.length(), space);

  const double* b = side.b + shape.at(block, 0);
  double* x = side.x + shape.at(block, 0);
  const std::int64_t stride = shape.at(0, 1);
  take_over_from_previous_kernel();
  const int status = __ldca(statuses + block);
  solve.for_each_unknown([&](int i, double& unknown) {
    __pipeline_memcpy_async(&unknown, b + i * stride, sizeof unknown);
  });
  solve.run();
  if (wanted > block) return;
  solve.for_each_unknown([&](int i, double unknown) { deliver(status, unknown, x + i * stride); });
}

constexpr int kShortRing = 4, kLongRing = 8;

auto kernel_with(bool single, int stages) {
  if (single)
    return stages == kLongRing ? solve_mirrored<float, kLongRing>
                               : solve_mirrored<float, kShortRing>;
  return stages == kLongRing ? solve_mirrored<double, kLongRing>
                             : solve_mirrored<double, kShortRing>;
}

int shared_bytes(Sizes sizes, bool single, int stages) {
  const std::size_t chunk = single ? sizeof(Chunk<float>) : sizeof(Chunk<double>);
  return static_cast<int>(stages * (chunk + sizeof(Quad) * kChunkQuads * sizes.workers) +
                          sizeof(double) * sizes.unknowns());
}

}  // namespace

bool can_solve(const LayoutView& layout, const Executor& executor) {
  return layout.exists() && shared_bytes(layout.sizes, false, kShortRing) <=
                                device_attribute(executor, cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

MirroredFactors::MirroredFactors(SharedPlan plan, const Structure& structure,
                                 const LayoutView& layout, Precision precision)
    : Factors(std::move(plan)),
      executor_(structure.executor()),
      blocks_(structure.shape().blocks),
      layout_(layout),
      single_(precision == Precision::single),
      early_(*executor_) {
  const auto attribute = [&](cudaDeviceAttr which) { return device_attribute(*executor_, which); };
  const int space = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  const int reserved = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  const auto residents = [&](int stages) {
    return space / (shared_bytes(layout.sizes, single_, stages) + reserved);
  };
  constexpr int kEnoughWarps = 4;
  stages_ = residents(kLongRing) >= kEnoughWarps ? kLongRing : kShortRing;
  shared_bytes_ = shared_bytes(layout.sizes, single_, stages_);

  // A group takes long, so a last wave of few groups would leave the memory idle. Asking for more
  // shared memory makes the waves equal.
  const int each = ceil_div(groups(), attribute(cudaDevAttrMultiProcessorCount));
  const int waves = ceil_div(each, residents(stages_));
  if (waves > 1) {
    constexpr int kGranule = 128;
    const int share = space / ceil_div(each, waves) / kGranule * kGranule - reserved;
    shared_bytes_ = std::max(shared_bytes_,
                             std::min(share, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)));
  }
  grant_shared_memory(*executor_, kernel_with(single_, stages_));
}

void MirroredFactors::solve(BatchShape shape, const int* statuses, const RightHandSides& sides) {
  const Grid grid{std::int64_t{groups()} * sides.count, kLanes, std::size_t(shared_bytes_)};
  launch(*executor_, early_.if_allowed(grid, *executor_), kernel_with(single_, stages_), layout_,
         shape, storage_.data(), statuses, sides);
}

}  // namespace sungpu::cuda::mirrored

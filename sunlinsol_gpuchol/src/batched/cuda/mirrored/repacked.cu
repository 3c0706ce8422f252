// Mirrored factors that are packed after other kernels have factored in the layout of
// symbolic/plan.hpp.
//
// Memory: both layouts share one array. The packed factors grow from its start, and the others end
//         at its end. The batch is packed in parts, each of which overwrites only factors that
//         earlier parts have read.
#include <algorithm>
#include <utility>

#include "batched/cuda/mirrored/factors.cuh"
#include "factors/cuda/kernel_pairs.hpp"
#include "factors/cuda/measures.cuh"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace mirrored {
namespace {

constexpr int kMostThreads = 512;

struct RepackJob {
  LayoutView layout;
  int blocks, entries;
  const double* unpacked;
  std::byte* packed;
  bool single;
  int slices, first_group;
};

// Thread block: one of the `slices` shares of a group, whose inverse pivots it keeps in shared
//               memory. Sharing a large group keeps the factors in flight few enough for the L2
//               cache.
__global__ void __launch_bounds__(kMostThreads)
    repack(const __grid_constant__ RepackJob job, Report report) {
  extern __shared__ __align__(16) double shared[];
  const int blocks = job.layout.sizes.blocks(), own = threadIdx.x % blocks;
  const int thread = threadIdx.x / blocks, threads = blockDim.x / blocks;
  const int slice = blockIdx.x % job.slices, share = ceil_div(job.entries, job.slices);
  const std::int64_t block = std::int64_t{job.first_group + blockIdx.x / job.slices} * blocks + own;
  const bool exists = block < job.blocks;
  const double* factors = job.unpacked + block * job.entries;
  if (exists && thread == 0)
    prefetch(factors + slice * share, min(share, job.entries - slice * share));

  const auto inverse = [&](int pivot) -> double& { return shared[pivot * blocks + own]; };
  for (int k = thread; exists && k < job.layout.sizes.n; k += threads) inverse(k) = factors[k];
  __syncthreads();
  const auto multiplier = [&](Origin origin) {
    return __ldca(factors + origin.position()) * inverse(origin.pivot());
  };
  if (!exists || pack(job.single, job.layout, job.packed, static_cast<int>(block),
                      slice * threads + thread, job.slices * threads, multiplier, inverse)) {
    return;
  }
  for (const int accepted : {block_status::kFactored, block_status::kUnproven}) {
    atomicCAS(report.statuses + block, accepted, block_status::kRejected);
  }
  report.flags->failed = 1;
}

class RepackedFactors final : public MirroredFactors {
 public:
  RepackedFactors(const SharedPlan& shared_plan, const Structure& structure,
                  Tables<LayoutView> tables, std::unique_ptr<FactorKernels> kernels,
                  Precision precision)
      : MirroredFactors(shared_plan, structure, *tables, precision),
        tables_(std::move(tables)),
        kernels_(std::move(kernels)),
        groups_in_part_(ceil_div(groups(), parts())) {
    const std::size_t unpacked = sizeof(double) * plan().factor_entries() * layout_.sizes.blocks();
    const std::size_t gain = group_bytes() - std::min(group_bytes(), unpacked);
    unpacked_start_ = groups_in_part_ * group_bytes() + (groups() - groups_in_part_) * gain;
    storage_ = Buffer<std::byte>(executor_, unpacked_start_ + groups() * unpacked);
    grant_shared_memory(*executor_, repack);
  }

  void reserve(FactorCheck check) override { kernels_->reserve(check); }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    auto* unpacked = reinterpret_cast<double*>(storage_.data() + unpacked_start_);
    check.single = single_;
    kernels_->factor(a, check, unpacked, report);

    constexpr int kMostSlices = 8, kLeastShare = 8192;
    const Sizes sizes = layout_.sizes;
    const int slices = std::clamp(sizes.length() / kLeastShare, 1, kMostSlices);
    const auto entries = static_cast<int>(plan().factor_entries());
    RepackJob job{layout_, blocks_, entries, unpacked, storage_.data(), single_, slices, 0};
    for (; job.first_group < groups(); job.first_group += groups_in_part_) {
      const Grid grid{std::int64_t{slices} * std::min(groups_in_part_, groups() - job.first_group),
                      std::min(kMostThreads, sizes.chunks * kLanes),
                      sizeof(double) * sizes.unknowns()};
      launch(*executor_, grid, repack, job, report);
    }
  }

  std::size_t bytes() const override {
    return storage_.bytes() + tables_.bytes() + kernels_->bytes();
  }

 private:
  // More parts take less memory, but each must still fill the GPU.
  int parts() const {
    constexpr int kMostParts = 8, kLeastGroups = 256;
    return std::clamp(groups() / kLeastGroups, 1, kMostParts);
  }

  Tables<LayoutView> tables_;
  std::unique_ptr<FactorKernels> kernels_;
  int groups_in_part_;
  std::size_t unpacked_start_;
};

}  // namespace
}  // namespace mirrored

std::unique_ptr<Factors> make_repacked(const SharedPlan& plan, const Structure& structure,
                                       MakeFactorKernels* make_factor, Precision wanted) {
  using namespace mirrored;
  if (!plan->symmetric() || !Origin::can_name(*plan)) return nullptr;
  auto kernels = make_factor(*plan, structure);
  if (!kernels) return nullptr;

  // The zeros that pad the plan's fronts are left out.
  auto tables =
      plan_tables<LayoutView>(*plan, structure, [&](LayoutView& view, TableUpload& upload) {
        const Pattern& pattern = structure.pattern();
        const symbolic::Plan exact =
            symbolic::exact_plan({pattern.row_start, pattern.column}, plan->symmetry, plan->order);
        if (const auto layout = Layout::of(exact, *plan)) view.build(*layout, upload);
      });
  if (!can_solve(*tables, *structure.executor())) return nullptr;
  return std::make_unique<RepackedFactors>(plan, structure, std::move(tables), std::move(kernels),
                                           wanted);
}

}  // namespace sungpu::cuda

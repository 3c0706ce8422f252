#include <algorithm>
#include <memory>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "core/buffer.hpp"
#include "core/cuda/team.cuh"

namespace kinetics {
namespace {

using sungpu::cuda::InterleavedTeam;
using sungpu::cuda::kSharedBytes;

constexpr int kThreads = 256;
// The threads of a thread block that evaluates several Jacobians. That kernel needs many registers,
// so with 128 threads instead of kThreads, twice as many cells fit on a multiprocessor.
constexpr int kJacobianThreads = 128;
constexpr int kMostCells = 8;  // the most cells that one thread block evaluates at once

// Evaluates the rates or the Jacobian of every cell.
// Teams:     a thread block evaluates 2^shift cells at once. Its threads are split into that many
//            teams, and each team works on one cell.
// Workspace: shared memory if `OnChip` is set. Otherwise the mechanism is too large for shared
//            memory, and each thread block uses its own slice of `spill`, in global memory.
// Surplus:   a team whose number lies past the last cell evaluates the last cell once more. It
//            stores the same values as that cell's own team, so the overlap is harmless.
template <Quantity What, bool OnChip>
__global__ void __launch_bounds__(kThreads, What == Quantity::rates ? 4 : 2)
    evaluate_cells(const __grid_constant__ ModelView model, Cells cells, int shift, double* spill,
                   Output out) {
  extern __shared__ double shared[];
  double* workspace =
      OnChip ? shared : spill + std::size_t{blockIdx.x} * workspace_size(model.size, What);
  const InterleavedTeam team{shift};
  for (std::int64_t first = std::int64_t{blockIdx.x} << shift; first < cells.count;
       first += std::int64_t{gridDim.x} << shift) {
    const std::int64_t cell = min(first + team.number(), std::int64_t{cells.count} - 1);
    Reactor<InterleavedTeam>(model, team, workspace, cells, cell).template evaluate<What>(out);
  }
}

// Calls observer.observe(cell) for every cell, with one thread for each cell.
template <class Observer>
__global__ void observe_cells(Observer observer) {
  const std::int64_t cell = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (cell < observer.cells) observer.observe(cell);
}

class CudaBackend {
 public:
  explicit CudaBackend(const Model& tables) {
    view_ = view_of(tables, [&](const auto& array) {
      auto copy = std::make_shared<decltype(sungpu::to_device(array))>(sungpu::to_device(array));
      arrays_.push_back(copy);
      return copy->data();
    });
    const int device = sungpu::cuda::current_device();
    sungpu::cuda::check(
        cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device),
        "query the GPU");
  }

  template <class Observer>
  static void observe(const Observer& observer, void* cuda_stream) {
    constexpr int kObservers = 64;
    observe_cells<<<(observer.cells - 1) / kObservers + 1, kObservers, 0,
                    static_cast<cudaStream_t>(cuda_stream)>>>(observer);
    sungpu::cuda::check(cudaGetLastError(), "launch a kernel over the cells");
  }

  template <Quantity What>
  void evaluate(const Cells& cells, Output out) const {
    const auto stream = static_cast<cudaStream_t>(cells.cuda_stream);
    if (workspace_bytes(What) > kSharedBytes) {
      const int grid = std::min(cells.count, busy_grid());
      const auto spill = sungpu::device_buffer<double>(
          std::size_t{1} * grid * workspace_size(view_.size, What), stream);
      evaluate_cells<What, false>
          <<<grid, kThreads, 0, stream>>>(view_, cells, 0, spill.data(), out);
    } else {
      // Each thread block evaluates 2^shift cells. It takes as many as fit in its shared memory,
      // unless there would then be fewer thread blocks than multiprocessors.
      int shift = 0;
      while ((2 << shift) <= kMostCells && (workspace_bytes(What) << (shift + 1)) <= kSharedBytes &&
             (cells.count >> (shift + 1)) >= multiprocessors_) {
        ++shift;
      }
      const int threads = What == Quantity::jacobian && shift > 0 ? kJacobianThreads : kThreads;
      evaluate_cells<What, true>
          <<<((cells.count - 1) >> shift) + 1, threads, workspace_bytes(What) << shift, stream>>>(
              view_, cells, shift, nullptr, out);
    }
    sungpu::cuda::check(cudaGetLastError(), "launch the chemistry");
  }

 private:
  std::size_t workspace_bytes(Quantity what) const {
    return sizeof(double) * workspace_size(view_.size, what);
  }
  int busy_grid() const { return 4 * multiprocessors_; }

  std::vector<std::shared_ptr<void>> arrays_;
  ModelView view_{};
  int multiprocessors_ = 0;
};

}  // namespace

std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model) {
  return std::make_unique<ChemistryOn<CudaBackend>>(model, sungpu::MemorySpace::device);
}

}  // namespace kinetics

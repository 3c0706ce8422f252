#include <cuda_pipeline_primitives.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "chemistry/model/cuda/cell_team.cuh"
#include "core/buffer.hpp"

namespace kinetics {
namespace {

using sungpu::ceil_div;

// The threads of a thread block, which has a multiprocessor to itself. The Jacobian's kernel needs
// twice the registers of the rates' kernel.
template <Quantity What>
constexpr int kThreads = What == Quantity::rates ? 1024 : 512;

template <Quantity What>
using TeamFor = CellTeam<What == Quantity::rates ? 0 : 16>;

// Returns how many doubles lie between the workspaces of neighbouring teams. The number is odd, so
// that the teams use different banks of shared memory.
__host__ __device__ int workspace_pitch(const Sizes& size, Quantity what) {
  return workspace_size(size, what) | 1;
}

// Starts loading the tables that every evaluation reads into the L1 cache, which is empty when a
// kernel starts. Otherwise a cell would wait for a dozen loads from L2, one after another. An
// asynchronous copy of one word fetches the word's whole sector, and holds up no thread.
template <int Threads>
__device__ void prefetch_tables(const ModelView& model) {
  constexpr int kSectorWords = 32 / sizeof(int);
  constexpr int kMostWords = (96 << 10) / sizeof(int);
  __shared__ int unused[Threads];
  const auto words = reinterpret_cast<const int*>(model.net_change.range) - model.thermo_start;
  if (words > kMostWords) return;
#pragma unroll 1
  for (int word = threadIdx.x * kSectorWords; word < words; word += Threads * kSectorWords) {
    __pipeline_memcpy_async(&unused[threadIdx.x], model.thermo_start + word, sizeof(int));
  }
  __pipeline_commit();
}

// Evaluates the rates or the Jacobian of every cell of a list.
// Teams:     a thread block evaluates 2^shift cells at once. Its threads are split into that many
//            teams, and each team works on one cell. A short list is spread over the whole grid, so
//            that each cell gets as many threads as possible. A long one has shift = most_shift.
// Workspace: shared memory if `OnChip` is set. Otherwise the mechanism is too large for shared
//            memory, and each thread block uses its own slice of `spill`, in global memory.
// Surplus:   a team whose number lies past the last cell evaluates the last cell once more. It
//            stores the same values as that cell's own team, so the overlap is harmless.
template <Quantity What, bool OnChip, class List>
__global__ void __launch_bounds__(kThreads<What>, 1)
    evaluate_cells(const __grid_constant__ ModelView model, const __grid_constant__ List cells,
                   int most_shift, double* spill) {
  extern __shared__ double shared[];
  sungpu::cuda::admit_next_kernel();
  const unsigned count = cells.size();
  int shift = 0;
  while (shift < most_shift && (gridDim.x << shift) < count) ++shift;
  if ((blockIdx.x << shift) >= count) return;
  prefetch_tables<kThreads<What>>(model);

  const TeamFor<What> team{shift};
  const int pitch = workspace_pitch(model.size, What);
  double* workspace =
      OnChip ? shared + team.number() * pitch : spill + std::size_t{blockIdx.x} * pitch;
  for (unsigned first = blockIdx.x << shift; first < count; first += gridDim.x << shift) {
    const int cell = min(first + team.number(), count - 1);
    Reactor<TeamFor<What>, typename List::Cell>(model, team, workspace, cells[cell])
        .template evaluate<What>();
  }
  __pipeline_wait_prior(0);
}

// Sets each item's result to its temperature minus its cell's threshold, with a thread for each.
__global__ void subtract_thresholds(const __grid_constant__ WorkList items, Sizes size,
                                    const double* thresholds) {
  const unsigned count = items.size();
  for (unsigned item = blockIdx.x * blockDim.x + threadIdx.x; item < count;
       item += gridDim.x * blockDim.x) {
    set_excess_temperature(items[item], size, thresholds);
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
    upload(tables);
    const auto executor = sungpu::make_executor(SUNMEMTYPE_DEVICE, nullptr, nullptr);
    multiprocessors_ = sungpu::cuda::device_attribute(*executor, cudaDevAttrMultiProcessorCount);
    rates_shape_ = choose_shape<Quantity::rates>(*executor);
    jacobian_shape_ = choose_shape<Quantity::jacobian>(*executor);
  }

  const ModelView& view() const { return view_; }

  std::size_t spill_size(Quantity what) const {
    const Shape& s = shape(what);
    return s.shared_bytes > 0
               ? 0
               : std::size_t{1} * multiprocessors_ * workspace_pitch(view_.size, what);
  }

  template <class Observer>
  static void observe(const Observer& observer, void* cuda_stream) {
    constexpr int kObservers = 64;
    observe_cells<<<(observer.cells - 1) / kObservers + 1, kObservers, 0,
                    static_cast<cudaStream_t>(cuda_stream)>>>(observer);
    sungpu::cuda::check(cudaGetLastError(), "launch a kernel over the cells");
  }

  // Several batches may be evaluated at once, so each call takes its own spill.
  template <Quantity What>
  void evaluate(const BatchList& cells) const {
    sungpu::Buffer<double> spill;
    if (spill_size(What) > 0)
      spill = sungpu::device_buffer<double>(spill_size(What), cells.stream());
    evaluate<What>(cells, spill.data());
  }

  template <Quantity What, class List>
  void evaluate(const List& cells, double* spill) const {
    const Shape& s = shape(What);
    const int grid = std::min(cells.most(), multiprocessors_);
    // A launch that cannot fill its thread blocks leaves their shared memory to other kernels.
    int shift = s.most_shift;
    while (shift > 0 && (grid << (shift - 1)) >= cells.most()) --shift;
    const auto kernel =
        s.shared_bytes > 0 ? evaluate_cells<What, true, List> : evaluate_cells<What, false, List>;
    kernel<<<grid, kThreads<What>, s.shared_bytes << shift,
             static_cast<cudaStream_t>(cells.stream())>>>(view_, cells, shift, spill);
    sungpu::cuda::check(cudaGetLastError(), "launch the chemistry");
  }

  void excess_temperature(const WorkList& items, const double* thresholds) const {
    constexpr int kItems = 256;
    const int grid = std::min(ceil_div(items.most(), kItems), 8 * multiprocessors_);
    subtract_thresholds<<<grid, kItems, 0, static_cast<cudaStream_t>(items.stream())>>>(
        items, view_.size, thresholds);
    sungpu::cuda::check(cudaGetLastError(), "launch the test for ignition");
  }

 private:
  // The largest launch of evaluate_cells.
  struct Shape {
    int most_shift;
    std::size_t shared_bytes;  // for each cell, or 0 if the workspace lies in global memory
  };

  // Copies the tables into one array, in the order of their declaration.
  void upload(const Model& model) {
    using Team = TeamFor<Quantity::rates>;
    const Tables<Storage> tables = interleave_lists(model, Team::kListStep, Team::kBatch);
    const auto bytes_of = [](const auto& array) { return array.size() * sizeof(array[0]); };
    const auto padded = [](std::size_t bytes) { return ceil_div<std::size_t>(bytes, 32) * 32; };
    std::vector<std::byte> all;
    view_of(tables, [&](const auto& array) {
      const auto* first = reinterpret_cast<const std::byte*>(array.data());
      all.insert(all.end(), first, first + bytes_of(array));
      all.resize(padded(all.size()));
      return array.data();
    });
    tables_ = sungpu::to_device(all);
    const std::byte* next = tables_.data();
    view_ = view_of(tables, [&](const auto& array) {
      return reinterpret_cast<decltype(array.data())>(
          std::exchange(next, next + padded(bytes_of(array))));
    });
  }

  // Gives a thread block as many cells as fit in a multiprocessor's shared memory.
  template <Quantity What>
  Shape choose_shape(const sungpu::Executor& executor) const {
    constexpr int kMostShift = What == Quantity::rates ? 7 : 6;
    using sungpu::cuda::grant_shared_memory;
    const std::size_t limit =
        std::min(grant_shared_memory(executor, evaluate_cells<What, true, BatchList>),
                 grant_shared_memory(executor, evaluate_cells<What, true, WorkList>));
    const std::size_t bytes = sizeof(double) * workspace_pitch(view_.size, What);
    // The rest of the multiprocessor's memory caches the mechanism's tables.
    const std::size_t share = limit * 7 / 8;
    int shift = 0;
    while (shift < kMostShift && (bytes << (shift + 1)) <= share) ++shift;
    return {shift, bytes <= limit ? bytes : 0};
  }

  const Shape& shape(Quantity what) const {
    return what == Quantity::rates ? rates_shape_ : jacobian_shape_;
  }

  sungpu::Buffer<std::byte> tables_;
  ModelView view_{};
  int multiprocessors_ = 0;
  Shape rates_shape_{}, jacobian_shape_{};
};

}  // namespace

std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model) {
  return std::make_unique<ChemistryOn<CudaBackend>>(model, sungpu::MemorySpace::device);
}

}  // namespace kinetics

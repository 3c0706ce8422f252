#include <algorithm>
#include <vector>

#include "kinetics/model/chemistry.hpp"
#include "support/device.hpp"

namespace kinetics {
namespace {

constexpr int kThreads = 256;
constexpr int kMostCells = 8;  // in a thread block
constexpr std::size_t kSharedBytes = 48 << 10;

// A thread block evaluates 2^shift cells at once. Neighbouring lanes do the same item for different
// cells: they then share their loads of the tables, take the same branches, and hit different
// banks.
struct Interleaved {
  struct Array {
    double* first;
    int shift;
    __device__ double& operator[](int k) const { return first[k << shift]; }
  };

  double* work;
  int shift;

  __device__ int cell() const { return threadIdx.x & ((1 << shift) - 1); }
  __device__ Array array(int offset) const { return {work + (offset << shift) + cell(), shift}; }

  template <class Body>
  __device__ void each(int count, const Body& body) const {
    for (int k = threadIdx.x >> shift; k < count; k += kThreads >> shift) body(k);
    __syncthreads();
  }
};

// Work space: shared memory or, for a mechanism too large for that, a slice of `spill`.
// Tail:       teams past the last cell repeat it, and so store the same values again.
template <Quantity What, bool OnChip>
__global__ void __launch_bounds__(kThreads, What == Quantity::rates ? 4 : 2)
    evaluate_cells(const __grid_constant__ ModelView model, Cells cells, int shift, double* spill,
                   double* out) {
  extern __shared__ double shared[];
  const Interleaved team{
      OnChip ? shared : spill + std::size_t{blockIdx.x} * work_size(model.size, What), shift};
  for (std::int64_t first = std::int64_t{blockIdx.x} << shift; first < cells.count;
       first += std::int64_t{gridDim.x} << shift) {
    const std::int64_t cell = min(first + team.cell(), std::int64_t{cells.count} - 1);
    Reactor<Interleaved>(model, team, cells, cell).template evaluate<What>(out);
  }
}

__global__ void observe_cells(IgnitionWatch watch) {
  const std::int64_t cell = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (cell < watch.cells) watch.observe(cell);
}

class CudaChemistry final : public Chemistry {
 public:
  explicit CudaChemistry(const Model& tables) : Chemistry(tables, support::Place::device) {
    view_ = view_of(tables, [&](const auto& array) {
      auto copy = support::to_device(array);
      const auto* address = copy.get();
      arrays_.push_back(std::move(copy));
      return address;
    });
    int device = 0;
    support::check_cuda(cudaGetDevice(&device), "name the current GPU");
    support::check_cuda(
        cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device),
        "query the GPU");
    if (work_bytes(Quantity::jacobian) > kSharedBytes) {
      spill_ = support::make_device_array<double>(std::size_t{1} * busy_grid() *
                                                  work_size(view_.size, Quantity::jacobian));
    }
  }

  void rates(const Cells& cells, double* rates) const override {
    evaluate<Quantity::rates>(cells, rates);
  }

  void jacobian(const Cells& cells, double* values) const override {
    evaluate<Quantity::jacobian>(cells, values);
  }

  void observe(const IgnitionWatch& watch) const override {
    observe_cells<<<(watch.cells - 1) / kThreads + 1, kThreads>>>(watch);
    support::check_cuda(cudaGetLastError(), "launch the ignition watch");
  }

 private:
  std::size_t work_bytes(Quantity what) const {
    return sizeof(double) * work_size(view_.size, what);
  }
  int busy_grid() const { return 4 * multiprocessors_; }

  template <Quantity What>
  void evaluate(const Cells& cells, double* out) const {
    if (work_bytes(What) > kSharedBytes) {
      evaluate_cells<What, false>
          <<<std::min(cells.count, busy_grid()), kThreads>>>(view_, cells, 0, spill_.get(), out);
    } else {
      // As many cells together as fit, unless that would leave the GPU idle.
      int shift = 0;
      while ((2 << shift) <= kMostCells && (work_bytes(What) << (shift + 1)) <= kSharedBytes &&
             (cells.count >> (shift + 1)) >= busy_grid()) {
        ++shift;
      }
      evaluate_cells<What, true>
          <<<((cells.count - 1) >> shift) + 1, kThreads, work_bytes(What) << shift>>>(
              view_, cells, shift, nullptr, out);
    }
    support::check_cuda(cudaGetLastError(), "launch the chemistry");
  }

  std::vector<support::DeviceArray<void>> arrays_;
  ModelView view_{};
  int multiprocessors_ = 0;
  support::DeviceArray<double> spill_;
};

}  // namespace

std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model) {
  return std::make_unique<CudaChemistry>(model);
}

}  // namespace kinetics

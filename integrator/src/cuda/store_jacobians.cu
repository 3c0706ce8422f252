// The kernel that turns a round's results into the Jacobians of its slots.
#include <algorithm>

#include "integrator/cuda/kernels.cuh"

namespace sungpu::integrator::cuda {
namespace {

// Thread block: kPlaces neighbouring Jacobians of the list, and some of their entries. A warp then
// reads whole sectors of the callback's results, and writes whole sectors of each Jacobian.
constexpr int kPlaces = 4, kStoreThreads = 256, kEntriesAtOnce = kStoreThreads / kPlaces;

__global__ void __launch_bounds__(kStoreThreads)
    store_listed(const __grid_constant__ Pool pool, const __grid_constant__ JacobianTables tables,
                 int round, int* suspicion) {
  const int count = pool.counts_of(round)[kJacobians] / pool.shape.jacobian_items;
  const int entries = pool.shape.entries;
  const int tasks = entries + (tables.by_differences() ? pool.shape.n : 0);
  const int parts = ceil_div(tasks, kEntriesAtOnce);
  for (std::int64_t k = blockIdx.x; k < std::int64_t{parts} * ceil_div(count, kPlaces);
       k += gridDim.x) {
    const int place = static_cast<int>(k / parts) * kPlaces + threadIdx.x % kPlaces;
    const int task = static_cast<int>(k % parts) * kEntriesAtOnce + threadIdx.x / kPlaces;
    if (place >= count || task >= tasks) continue;
    const ListedJacobian jacobian(pool, tables, place);
    if (task < entries) {
      jacobian.store(task);
    } else if (jacobian.test(task - entries)) {
      *suspicion = 1;
    }
  }
}

}  // namespace

void store_jacobians(const Executor& executor, const Job& job, const Pool& pool, int round,
                     int most) {
  constexpr std::int64_t kMostThreadBlocks = 1024;
  const std::int64_t parts = ceil_div(pool.shape.entries + pool.shape.n, kEntriesAtOnce);
  sungpu::cuda::launch(
      executor, {std::min(parts * ceil_div(most, kPlaces), kMostThreadBlocks), kStoreThreads},
      store_listed, pool, job.jacobians, round, &job.queue.counters->suspicion);
}

}  // namespace sungpu::integrator::cuda

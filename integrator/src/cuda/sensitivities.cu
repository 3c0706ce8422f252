// The kernels that take in the results of the sensitivities' callbacks.
#include "integrator/sensitivities.hpp"

#include <algorithm>

#include "integrator/cuda/kernels.cuh"

namespace sungpu::integrator::cuda {
namespace {

constexpr int kTaskThreads = 128;

// Calls visit(item, part, k) for this thread's share of the items, the sensitivities and k < count.
// Neighbouring threads have neighbouring items.
template <class Visit>
__device__ void for_each_task(int items, const SlotShape& shape, int count, const Visit& visit) {
  const std::int64_t tasks = std::int64_t{items} * count * (shape.parts - 1);
  for (std::int64_t task = blockIdx.x * kTaskThreads + threadIdx.x; task < tasks;
       task += gridDim.x * kTaskThreads) {
    const std::int64_t row = task / items;
    visit(static_cast<int>(task % items), 1 + static_cast<int>(row / count),
          static_cast<int>(row % count));
  }
}

sungpu::cuda::Grid grid_of_tasks(const SUNGpuWork& work, const SlotShape& shape, int count) {
  constexpr std::int64_t kMostTasks = 1 << 20;
  const std::int64_t tasks = std::int64_t{work.max_items} * count * (shape.parts - 1);
  return {ceil_div<std::int64_t>(std::min(tasks, kMostTasks), kTaskThreads), kTaskThreads};
}

__global__ void __launch_bounds__(kTaskThreads)
    multiply_listed(const __grid_constant__ Pool pool,
                    const __grid_constant__ JacobianTables tables, const int* items) {
  const Sensitivities sensitivities(pool, tables);
  for_each_task(*items, pool.shape, pool.shape.system(), [&](int item, int part, int i) {
    sensitivities.add_products<OneThread>(item, item + 1, part, i);
  });
}

__global__ void __launch_bounds__(kTaskThreads)
    couple_listed(const __grid_constant__ Pool pool, const __grid_constant__ JacobianTables tables,
                  const int* items) {
  const Sensitivities sensitivities(pool, tables);
  for_each_task(*items, pool.shape, pool.shape.entries, [&](int item, int part, int entry) {
    sensitivities.store_coupling(item, part, entry);
  });
}

}  // namespace

void add_products(const Executor& executor, const Job& job, const Pool& pool,
                  const SUNGpuWork& rates) {
  sungpu::cuda::launch(executor, grid_of_tasks(rates, pool.shape, pool.shape.system()),
                       multiply_listed, pool, job.jacobians, rates.items);
}

void store_couplings(const Executor& executor, const Job& job, const Pool& pool,
                     const SUNGpuWork& jacobians) {
  sungpu::cuda::launch(executor, grid_of_tasks(jacobians, pool.shape, pool.shape.entries),
                       couple_listed, pool, job.jacobians, jacobians.items);
}

}  // namespace sungpu::integrator::cuda

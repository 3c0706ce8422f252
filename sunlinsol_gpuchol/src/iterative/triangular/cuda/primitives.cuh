// The GPU's Primitives; iterative/triangular/dependencies.hpp has their contract.
#pragma once

#include <memory>

#include "core/cuda/launch.cuh"
#include "iterative/triangular/dependencies.hpp"

namespace sungpu::cuda {

inline constexpr int kItemThreads = 256;

// Thread: one item.
template <class Body>
__global__ void __launch_bounds__(kItemThreads) run_items(int count, const Body body) {
  const int item = blockIdx.x * kItemThreads + threadIdx.x;
  if (item < count) body(item);
}

// Thread: one entry k of a CSR array, whose row it finds by binary search in `start`. Neighbouring
//         threads take nearly the same path, so most of their loads hit the cache.
template <class Body>
__global__ void __launch_bounds__(kItemThreads)
    run_terms(const int* __restrict__ start, int rows, int terms, const Body body) {
  const int k = blockIdx.x * kItemThreads + threadIdx.x;
  if (k < terms) body(first_at_least(start, 0, rows, k + 1) - 1, k);
}

struct Primitives {
  template <class Body>
  void for_each(int count, const Body& body) const {
    launch(*executor, {ceil_div(count, kItemThreads), kItemThreads}, run_items<Body>, count, body);
  }

  template <class Body>
  void for_each_term(const int* start, int rows, int terms, const Body& body) const {
    launch(*executor, {ceil_div(terms, kItemThreads), kItemThreads}, run_terms<Body>, start, rows,
           terms, body);
  }

  int scan(Buffer<int>& counts) const;
  void sort(Buffer<int>& keys, Buffer<int>& values, int limit) const;
  Buffer<int> find_levels(const triangular::Dependencies& graph) const;

  std::shared_ptr<Executor> executor;
};

}  // namespace sungpu::cuda

// The synchronisation-free solve by columns (Liu, Li, Hogg, Duff and Vinter, Euro-Par 2016). It
// adds with atomics, so the order of a sum, and with it the last bits, may differ between runs.
#pragma once

#include "iterative/triangular/cuda/primitives.cuh"
#include "iterative/triangular/cuda/row_solves.cuh"

namespace sungpu::cuda {

struct ColumnsView {
  const int *start, *row, *term;
  int* waiting;  // by rank: how many terms within the leaf have not been subtracted yet
};

// Solves one leaf (a run of levels; see blocking.hpp) by columns. subtract_strip must have run
// first, because this kernel expects b minus the contribution of earlier leaves in `s.solution`.
// Warp: one column at a time. It waits until the column's unknown can be computed, and then
//       subtracts that unknown times the column from the later rows of the leaf.
static __global__ void __launch_bounds__(kDrawingThreads)
    solve_by_columns(const __grid_constant__ Substitution s, ColumnsView columns, Span nodes,
                     int* counter) {
  const int lane = threadIdx.x % kWarp;
  draw_in_order(counter, nodes.size(), [&](int item) {
    const int rank = nodes.first + item;
    double x = 0;
    if (lane == 0) {
      while (shared_by_grid(columns.waiting[rank]).load(::cuda::memory_order_acquire) > 0) {
      }
      x = s.solution[rank] *= s.scale(rank);
      s.unknowns.deliver(s.t.row[rank], x);
    }
    x = __shfl_sync(kWholeWarp, x, 0);
    for (int k = columns.start[rank] + lane;
         k < columns.start[rank + 1] && columns.row[k] < nodes.end; k += kWarp) {
      atomicAdd(s.solution + columns.row[k], -s.t.value[columns.term[k]] * x);
      shared_by_grid(columns.waiting[columns.row[k]]).fetch_sub(1, ::cuda::memory_order_release);
    }
  });
}

class ColumnSolve {
 public:
  ColumnSolve(const Primitives& run, const triangular::Schedule& schedule)
      : run_(run),
        columns_(triangular::by_columns(run, schedule.start, schedule.column)),
        waiting_(run.executor, schedule.nodes()) {}

  void operator()(const Substitution& s, Span nodes, Grid grid, int* counter) const {
    int* waiting = waiting_.data();
    run_.for_each(nodes.size(), [=] __device__(int k) {
      const int rank = nodes.first + k;
      waiting[rank] = s.leaf_terms(rank).size();
    });
    const ColumnsView columns{columns_.start.data(), columns_.row.data(), columns_.term.data(),
                              waiting};
    launch(*run_.executor, grid, solve_by_columns, s, columns, nodes, counter);
  }

  std::size_t bytes() const {
    return columns_.start.bytes() + columns_.row.bytes() + columns_.term.bytes() + waiting_.bytes();
  }

 private:
  Primitives run_;
  triangular::Columns columns_;
  Buffer<int> waiting_;
};

}  // namespace sungpu::cuda

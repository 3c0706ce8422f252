// The interface of the CUDA kernels that factor a list of blocks by LU. A block's factors do not
// depend on its index, on its place in the list, or on the other blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "batched/cuda/packed_tables.cuh"
#include "factors/block_list.hpp"
#include "factors/cuda/triangle_view.cuh"
#include "factors/factors.hpp"

namespace sungpu::cuda {

// Describes the factors of all blocks to the solve of queued/cuda/row_solve.cuh.
struct StoredFactors {
  enum class Layout {
    square,         // n by n in pivot order, by columns, with 1/D on the diagonal; n <= 32
    packed,         // packed_layout.hpp
    packed_single,  // the same in floats
    planned         // symbolic/plan.hpp
  };

  Layout layout;
  const void* values;
  PackedTables packed;

  // These serve the layouts that are not packed, and the triangles only the planned one.
  const int* order;
  std::int64_t stride;
  TriangleView lower, upper;
};

// A solve with square factors has a lane for each of the n unknowns, and shuffles need a power of
// two.
__host__ __device__ constexpr int lanes_for_square(int n) {
  int lanes = 1;
  while (lanes < n) lanes *= 2;
  return lanes;
}

class ListKernels {
 public:
  virtual ~ListKernels() = default;

  // Acts like Factors::factor, but leaves the factors and statuses of unlisted blocks alone.
  virtual void factor(const MatrixView& a, BlockList list, Weights weights, FactorCheck check,
                      Report report) = 0;
  virtual StoredFactors stored() const = 0;
  virtual std::size_t bytes() const = 0;
};

// Each of these returns null if its kernels cannot handle the plan. The plan and the structure must
// outlive the result.
using MakeListKernels = std::unique_ptr<ListKernels>(const SharedPlan&, const Structure&,
                                                     Precision wanted);
MakeListKernels make_tiles_for_lists;          // up to 32 unknowns
MakeListKernels make_head_and_tail_for_lists;  // from 33 to 2048, unless the head has much fill
MakeListKernels make_supernodal_for_lists;     // any plan

}  // namespace sungpu::cuda

// The matrix-vector product for the DIA format. The only indices that it reads are the offsets of
// the diagonals.
#include <cstdint>

#include "matrix/cuda/product.cuh"

namespace sungpu::cuda {
namespace {

// On an H100 the kernel takes 79 us on a 2000^2 grid and 102 us on a 160^3 grid, which is within 7%
// of the limit that memory bandwidth sets. Taking 8 diagonals at a time, or 2 or 4 rows for each
// thread, gains at most 4%.
constexpr int kThreads = 256;
constexpr int kDepth = 4;  // diagonals in one turn of the loop

// The number of thread blocks that should share a multiprocessor when there is one pair of vectors.
// Eight thread blocks have 2,048 threads, which only the architectures listed here can hold.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int kResidents = 8;
#else
constexpr int kResidents = 4;
#endif

// Thread:  one row of one block, for up to `Vectors` pairs of vectors.
// Layout:  neighbouring threads read neighbouring values and neighbouring elements of x. All
//          threads read the same offset, which the L1 cache broadcasts, so the number of diagonals
//          is not limited.
// Padding: the values of a diagonal that lie outside the block are never loaded. The kernel adds 0
//          times 0 for them, and does the same if an unrolled loop runs past the last diagonal.
// Surplus: threads past the last row touch nothing.
template <int Vectors>
__global__ void __launch_bounds__(kThreads,
                                  at_most_resident(kThreads,
                                                   Vectors == 1 ? kResidents : kResidents / 2))
    multiply_diagonals(MatrixView a, int diagonals, int pitch, BatchShape shape,
                       Operands operands) {
  const std::int64_t row = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (row >= shape.length()) return;
  const std::int64_t block = shape.blocks == 1 ? 0 : row / shape.n;
  const int i = static_cast<int>(row - block * shape.n);
  const std::int64_t at = shape.at(block, i);
  const double* values = a.block_values(block) + i;
  const auto wanted = [&](int v) { return v == 0 || v < operands.count; };

  double sum[Vectors] = {};
#pragma unroll 1
  for (int first = 0; first < diagonals; first += kDepth) {
    int offset[kDepth];
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      offset[k] = first + k < diagonals ? __ldg(a.pattern.offsets + first + k) : shape.n;
    }
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      const bool inside = static_cast<unsigned>(i + offset[k]) < static_cast<unsigned>(shape.n);
      const double value = inside ? __ldcs(values + std::int64_t{first + k} * pitch) : 0;
      const std::int64_t x_at = at + std::int64_t{offset[k]} * shape.stride();
#pragma unroll
      for (int v = 0; v < Vectors; ++v) {
        sum[v] = fma(value, inside && wanted(v) ? __ldg(operands.pairs[v].x + x_at) : 0, sum[v]);
      }
    }
  }

#pragma unroll
  for (int v = 0; v < Vectors; ++v) {
    const auto [x, y] = operands.pairs[v];
    if (wanted(v)) operands.scalars.store(sum[v] + implicit_term(a, i, x + at), y + at);
  }
}

class DiagonalProduct final : public Product {
 public:
  explicit DiagonalProduct(const Pattern& pattern)
      : diagonals_(pattern.diagonals()), pitch_(pattern.pitch) {}

  void multiply(const Executor& executor, const MatrixView& a, BatchShape shape,
                const Operands& operands, double* /*workspace*/) const override {
    launch(executor, {ceil_div<std::int64_t>(shape.length(), kThreads), kThreads},
           operands.count == 1 ? multiply_diagonals<1> : multiply_diagonals<Operands::kMost>, a,
           diagonals_, pitch_, shape, operands);
  }

 private:
  int diagonals_, pitch_;
};

}  // namespace

std::unique_ptr<Product> make_diagonal_product(const Pattern& pattern) {
  return std::make_unique<DiagonalProduct>(pattern);
}

}  // namespace sungpu::cuda

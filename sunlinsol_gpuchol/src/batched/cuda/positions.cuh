// Defines the element type of most tables of the batched kernels. An element holds eight indices
// into a block's values or factors, which one lane loads together.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {

template <class Index>
struct alignas(16) PositionsOf {
  static constexpr int kCount = 8;
  static constexpr unsigned kNone = Index(~Index{0});
  static constexpr int kInWord = sizeof(std::uint32_t) / sizeof(Index);

  __host__ __device__ unsigned operator[](int k) const {
    return words[k / kInWord] >> (k % kInWord * 16) & kNone;
  }

  // Stores `position` as index k of the eight. The bits are ORed in, so index k must still be zero.
  void set(int k, unsigned position) {
    assert(k < kCount && position <= kNone && (*this)[k] == 0);
    words[k / kInWord] |= position << (k % kInWord * 16);
  }

  std::uint32_t words[kCount / kInWord];
};

using Positions = PositionsOf<std::uint16_t>;

// in_runs() arranges a long list of positions for warps that work through it in *runs* of kRun
// elements. In run r, position j of a lane belongs to element  r kRun + j kWarp + lane,  so that
// neighbouring lanes handle neighbouring elements.
inline constexpr int kRun = Positions::kCount * kWarp;

template <class Index, class Element>
std::vector<PositionsOf<Index>> in_runs(const std::vector<Element>& list, unsigned padding) {
  std::vector<PositionsOf<Index>> table(ceil_div<std::size_t>(list.size(), kRun) * kWarp);
  for (std::size_t k = 0; k < table.size() * Positions::kCount; ++k) {
    table[k / kRun * kWarp + k % kWarp].set(k % kRun / kWarp, k < list.size() ? list[k] : padding);
  }
  return table;
}

// Loads one element of a table. Callers load before a barrier, so that the load overlaps the wait.
// The function therefore avoids the read-only data path: the compiler may move a read-only load
// past a barrier, down to its first use.
template <class Index>
__device__ PositionsOf<Index> fetch(const PositionsOf<Index>* positions) {
  PositionsOf<Index> copy;
#pragma unroll
  for (int k = 0; k < static_cast<int>(sizeof copy / sizeof(uint4)); ++k) {
    const uint4 quad = __ldca(reinterpret_cast<const uint4*>(positions) + k);
    std::uint32_t* words = copy.words + 4 * k;
    words[0] = quad.x, words[1] = quad.y, words[2] = quad.z, words[3] = quad.w;
  }
  return copy;
}

}  // namespace sungpu::cuda
